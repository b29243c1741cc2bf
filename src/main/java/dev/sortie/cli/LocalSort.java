package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.result.Result;
import dev.sortie.job.input.InputOrder;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Layout;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Sorts files in this process, as the parts of one input. */
record LocalSort(Engine engine, SortRequest request, Progress progress) {
    void run(InputOrder<InputFile> order, OutputNameCheck names, CommandOutput target) {
        Compression compression = names.output().compression(engine.settings());
        List<InputFile> sources = order.sources();
        progress.begin("reading", InputFile.totalLength(sources));
        for (int index = 0; index < sources.size(); index++) {
            InputFile first = sources.get(index);
            List<InputFile> later = sources.subList(index + 1, sources.size());
            InputPart inputPart = later.isEmpty() ? new InputPart.Whole() : order.firstPart();
            try (InputStream stream = first.open(progress::advance);
                    InputReader inputReader = engine.admit(first.body(stream), request.options(), inputPart)) {
                // A pipe is known to be empty only now. The layout is then inferred from the next file.
                if (inputReader.size() > 0 || inputPart instanceof InputPart.Whole) {
                    names.check(inputReader.records().layout());
                    sort(inputReader.records(), later, compression, target);
                    return;
                }
            } catch (IOException | ProblemException e) {
                throw CommandException.in(first.name(), e);
            }
        }
    }

    private void sort(RecordInput first, List<InputFile> later, Compression compression, CommandOutput target)
            throws IOException {
        RecordInput all =
                later.isEmpty() ? first : new RecordInput(first.blocks(), first.layout(), first.reservation(), -1);
        try (ExternalSort sort = new ExternalSort(engine, all, request.limitSpec(), _ -> {})) {
            InputStats inputStats = sort.read(0);
            for (InputFile source : later) {
                inputStats = readLater(sort, first.layout(), source);
            }
            inputStats.checkFieldsFound(first.layout());
            Result result = sort.result().compressed(compression);
            progress.beginWriting("writing", result.length().orElse(-1L), target);
            result.writeTo(bytes -> target.write(progress.count(bytes)));
        }
    }

    private InputStats readLater(ExternalSort sort, Layout layout, InputFile source) {

        try (InputStream stream = source.open(progress::advance);
                InputReader inputReader =
                        sort.openNext(source.body(stream), request.options(), new InputPart.Later(layout))) {
            return sort.readNext(
                    inputReader.records().blocks(), inputReader.records().layout());
        } catch (IOException | ProblemException e) {
            throw CommandException.in(source.name(), e);
        }
    }
}
