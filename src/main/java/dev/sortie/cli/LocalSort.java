package dev.sortie.cli;

import dev.sortie.compress.Compression;
import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.Input;
import dev.sortie.engine.Intake;
import dev.sortie.engine.Parameters;
import dev.sortie.engine.Portion;
import dev.sortie.engine.Result;
import dev.sortie.engine.SortParameters;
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
    void run(Lineup lineup, NameCheck names, Target target) {
        Compression compression =
                SortParameters.compression(new Parameters(names.output().parameters()), engine.settings());
        List<Source> sources = lineup.sources();
        progress.begin("reading", Source.totalLength(sources));
        for (int index = 0; index < sources.size(); index++) {
            Source first = sources.get(index);
            List<Source> later = sources.subList(index + 1, sources.size());
            Portion portion = later.isEmpty() || lineup.allEmpty() ? new Portion.Whole() : new Portion.First();
            try (InputStream stream = first.open(progress);
                    Intake intake = engine.admit(first.body(stream), request.options(), portion)) {
                // A pipe is known to be empty only now. It leaves the layout to the next file.
                if (intake.size() > 0 || portion instanceof Portion.Whole) {
                    names.check(intake.records().layout());
                    sort(intake.records(), later, compression, target);
                    return;
                }
            } catch (IOException | ProblemException e) {
                throw Failure.in(first.name(), e);
            }
        }
    }

    private void sort(Input first, List<Source> later, Compression compression, Target target) throws IOException {
        Input all = later.isEmpty() ? first : new Input(first.blocks(), first.layout(), first.lease(), -1);
        try (ExternalSort sort = new ExternalSort(engine, all, request.selection(), _ -> {})) {
            Tally tally = sort.read(0);
            for (Source source : later) {
                tally = readLater(sort, first.layout(), source);
            }
            tally.checkFieldsFound(first.layout());
            write(sort.result().compressed(compression), target);
        }
    }

    /** The sample of a later file is paid for apart, as the sort may have borrowed all that there is. */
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
