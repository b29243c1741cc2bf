package dev.sortie.cli;

import dev.sortie.compress.Compression;
import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.Input;
import dev.sortie.engine.Intake;
import dev.sortie.engine.Parameters;
import dev.sortie.engine.Result;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.Tally;
import dev.sortie.format.Block;
import dev.sortie.format.Layout;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Sorts files in this process, as the parts of one input. */
record LocalSort(Engine engine, SortRequest request, Progress progress) {
    void run(List<Source> given, OutputOptions output, Target target) {
        Compression compression = SortRequest.compression(new Parameters(output.parameters()), engine.settings());
        int empty = 0;
        while (given.size() > 1 && empty < given.size() && hasNoRecords(given.get(empty))) {
            empty++;
        }
        // A file without records cannot settle the types, and its place makes no difference to the order.
        List<Source> sources = new ArrayList<>(given);
        sources.subList(0, empty).sort(Comparator.comparingLong(Source::length).reversed());
        Collections.rotate(sources, -empty);
        progress.begin("reading", Source.totalLength(sources));
        Source first = sources.getFirst();
        boolean several = sources.size() > 1;
        try (InputStream stream = first.open(progress);
                Intake intake =
                        engine.admit(first.body(stream), request.options(), null, several && empty < sources.size())) {
            Input input = intake.records();
            Input all = several ? new Input(input.blocks(), input.layout(), input.lease(), -1) : input;
            try (ExternalSort sort = new ExternalSort(engine, all, request.selection(), _ -> {})) {
                Tally tally = sort.read(0);
                for (int part = 1; part < sources.size(); part++) {
                    tally = readLater(sort, input.layout(), sources.get(part), part);
                }
                tally.checkFieldsFound(input.layout());
                write(sort.result().compressed(compression), target);
            }
        } catch (IOException | ProblemException e) {
            throw Failure.in(first.name(), e);
        }
    }

    /** False for what can be read only once. */
    private boolean hasNoRecords(Source source) {
        if (source.length() < 0) {
            return false;
        }
        try (InputStream stream = source.open(progress);
                Intake intake = engine.admit(source.body(stream), request.options(), null, false)) {
            Input input = intake.records();
            return !input.blocks().next(new Block(engine.settings().chunkSize(), input.lease()::holdOnHeap));
        } catch (ProblemException _) {
            // The sort meets it again, and knows its line.
            return false;
        } catch (IOException e) {
            throw Failure.in(source.name(), e);
        }
    }

    /** The opening of a later file is paid for apart, as the sort may have borrowed all that there is. */
    private Tally readLater(ExternalSort sort, Layout layout, Source source, int part) {
        Engine reader = new Engine(
                engine.settings(),
                new MemoryBudget(engine.settings().memory(), Duration.ZERO),
                engine.storage(),
                Long.MAX_VALUE);
        try (InputStream stream = source.open(progress);
                Intake intake = reader.admit(source.body(stream), request.options(), layout, false)) {
            return sort.read(intake.records().blocks(), intake.records().layout(), part);
        } catch (IOException | ProblemException e) {
            throw Failure.in(source.name(), e);
        }
    }

    private void write(Result result, Target target) throws IOException {
        progress.beginWriting("writing", result.length().orElse(-1L), target);
        result.writeTo(new WritableByteChannel() {
            @Override
            public int write(ByteBuffer bytes) {
                int count = bytes.remaining();
                target.write(bytes);
                progress.advance(count);
                return count;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        });
    }
}
