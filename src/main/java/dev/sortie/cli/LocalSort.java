package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Sorts files in this process, as the parts of one input. */
record LocalSort(Engine engine, SortRequest request, Progress progress, OutputNameCheck names, SortOutput target) {
    void run(InputOrder<InputFile> order) {
        List<InputFile> sources = order.sources();
        progress.begin("reading", InputFile.totalLength(sources));
        try (MemoryReservation reservation = engine.budget().admit(0)) {
            TransferBuffer transfer = InputSequence.buffer(sources, target.isRemote(), engine.settings(), reservation);
            try (InputSequence inputs = new InputSequence(sources, transfer)) {
                run(order, inputs, transfer);
            }
        }
    }

    private void run(InputOrder<InputFile> order, InputSequence inputs, TransferBuffer transfer) {
        List<InputFile> sources = order.sources();
        for (int index = 0; index < sources.size(); index++) {
            InputFile first = sources.get(index);
            List<InputFile> later = sources.subList(index + 1, sources.size());
            InputPart inputPart = later.isEmpty() ? new InputPart.Whole() : order.firstPart();
            try (InputStream stream = inputs.next(progress::advance);
                    InputReader inputReader = engine.admit(first.body(stream), request.options(), inputPart)) {
                // A pipe is known to be empty only now. The layout is then inferred from the next file.
                if (inputReader.size() > 0 || inputPart instanceof InputPart.Whole) {
                    names.check(inputReader.records().layout());
                    target.check(inputReader.records().layout());
                    sort(inputReader.records(), later, inputs, transfer);
                    return;
                }
            } catch (IOException | ProblemException e) {
                throw CommandException.in(first.name(), e);
            }
        }
    }

    private void sort(RecordInput first, List<InputFile> later, InputSequence inputs, TransferBuffer transfer)
            throws IOException {
        RecordInput all =
                later.isEmpty() ? first : new RecordInput(first.blocks(), first.layout(), first.reservation(), -1);
        try (ExternalSort sort = new ExternalSort(engine, all, request.limitSpec(), _ -> {})) {
            sort.read(0);
            for (InputFile source : later) {
                readLater(sort, first.layout(), source, inputs);
            }
            // The uploads take over the buffer of the downloads.
            inputs.stopReading();
            sort.inputStats().checkFieldsFound(first.layout());
            target.write(sort, first.layout(), engine.settings(), transfer, progress);
        }
    }

    private void readLater(ExternalSort sort, Layout layout, InputFile source, InputSequence inputs) {
        try (InputStream stream = inputs.next(progress::advance);
                InputReader inputReader =
                        sort.openNext(source.body(stream), request.options(), new InputPart.Later(layout))) {
            sort.readNext(inputReader.records().blocks(), inputReader.records().layout());
        } catch (IOException | ProblemException e) {
            throw CommandException.in(source.name(), e);
        }
    }
}
