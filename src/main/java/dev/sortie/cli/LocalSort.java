package dev.sortie.cli;

import dev.sortie.compress.Compression;
import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.Input;
import dev.sortie.engine.Intake;
import dev.sortie.engine.Parameters;
import dev.sortie.engine.Portion;
import dev.sortie.engine.Result;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.Tally;
import dev.sortie.format.Layout;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;

/** Sorts files in this process, as the parts of one input. */
record LocalSort(Engine engine, SortRequest request, Progress progress) {
    void run(List<Source> given, NameCheck names, Target target) {
        Compression compression =
                SortRequest.compression(new Parameters(names.output().parameters()), engine.settings());
        Lineup lineup = Lineup.of(given, engine, request.options(), progress);
        List<Source> sources = lineup.sources();
        progress.begin("reading", Source.totalLength(sources));
        Source first = sources.getFirst();
        boolean several = sources.size() > 1;
        Portion portion = lineup.contributing().size() > 1 ? new Portion.First() : new Portion.Whole();
        try (InputStream stream = first.open(progress);
                Intake intake = engine.admit(first.body(stream), request.options(), portion)) {
            Input input = intake.records();
            names.check(input.layout());
            Input all = several ? new Input(input.blocks(), input.layout(), input.lease(), -1) : input;
            try (ExternalSort sort = new ExternalSort(engine, all, request.selection(), _ -> {})) {
                Tally tally = sort.read(0);
                for (Source later : sources.subList(1, sources.size())) {
                    tally = readLater(sort, input.layout(), later);
                }
                tally.checkFieldsFound(input.layout());
                write(sort.result().compressed(compression), target);
            }
        } catch (IOException | ProblemException e) {
            throw Failure.in(first.name(), e);
        }
    }

    /** The opening of a later file is paid for apart, as the sort may have borrowed all that there is. */
    private Tally readLater(ExternalSort sort, Layout layout, Source source) {
        Engine reader = new Engine(
                engine.settings(),
                new MemoryBudget(engine.settings().memory(), Duration.ZERO),
                engine.storage(),
                Long.MAX_VALUE);
        try (InputStream stream = source.open(progress);
                Intake intake = reader.admit(source.body(stream), request.options(), new Portion.Later(layout))) {
            return sort.readNext(intake.records().blocks(), intake.records().layout());
        } catch (IOException | ProblemException e) {
            throw Failure.in(source.name(), e);
        }
    }

    private void write(Result result, Target target) throws IOException {
        progress.beginWriting("writing", result.length().orElse(-1L), target);
        result.writeTo(bytes -> {
            progress.advance(bytes.remaining());
            target.write(bytes);
        });
    }
}
