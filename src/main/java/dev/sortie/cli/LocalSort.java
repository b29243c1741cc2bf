package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.InputMerge;
import dev.sortie.engine.InputPart;
import dev.sortie.engine.InputReader;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SortRequest;
import dev.sortie.engine.Sorter;
import dev.sortie.io.BulkInputStream;
import dev.sortie.job.input.InputOrder;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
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
            boolean merges = InputMerge.suits(request.options());
            try (InputStream stream = merges ? openWithoutReadAhead(first) : inputs.next(progress::advance);
                    InputReader inputReader = engine.admit(first.body(stream), request.options(), inputPart)) {
                // A pipe is known to be empty only now. The layout is then inferred from the next file.
                if (inputReader.size() > 0 || inputPart instanceof InputPart.Whole) {
                    names.check(inputReader.records().layout());
                    target.check(inputReader.records().layout());
                    if (merges) {
                        merge(first, inputReader, later, transfer);
                    } else {
                        sort(inputReader.records(), first.number(), later, inputs, transfer);
                    }
                    return;
                }
            } catch (IOException | ProblemException e) {
                throw CommandException.in(first.name(), e);
            }
        }
    }

    /** A merge reads many files at once, and its uploads use the buffer meanwhile. */
    private InputStream openWithoutReadAhead(InputFile source) throws IOException {
        return BulkInputStream.watchedAndClosed(source.open(), progress::advance);
    }

    private void merge(InputFile first, InputReader reader, List<InputFile> later, TransferBuffer transfer)
            throws IOException {
        Layout layout = reader.records().layout();
        try (InputMerge merge =
                new InputMerge(engine, layout, reader.records().reservation(), request.limitSpec(), 0, _ -> {})) {
            merge.add(first.name(), first.length(), reader);
            for (InputFile source : later) {
                try {
                    merge.add(
                            source.name(),
                            source.length(),
                            () -> source.body(openWithoutReadAhead(source)),
                            request.options(),
                            new InputPart.Later(layout));
                } catch (IOException e) {
                    throw CommandException.in(source.name(), e);
                }
            }
            write(merge, layout, transfer);
        } catch (UncheckedIOException e) {
            throw CommandException.in(String.valueOf(e.getMessage()), requireNonNull(e.getCause()));
        }
    }

    private void sort(
            RecordInput first, int number, List<InputFile> later, InputSequence inputs, TransferBuffer transfer)
            throws IOException {
        RecordInput all =
                later.isEmpty() ? first : new RecordInput(first.blocks(), first.layout(), first.reservation(), -1);
        try (ExternalSort sort = new ExternalSort(engine, all, request.limitSpec(), _ -> {})) {
            sort.readNext(first.blocks(), first.layout(), number);
            for (InputFile source : later) {
                readLater(sort, first.layout(), source, inputs);
            }
            // The uploads take over the buffer of the downloads.
            inputs.stopReading();
            sort.inputStats().checkFieldsFound(first.layout());
            write(sort, first.layout(), transfer);
        }
    }

    private void readLater(ExternalSort sort, Layout layout, InputFile source, InputSequence inputs) {
        try (InputStream stream = inputs.next(progress::advance);
                InputReader inputReader =
                        sort.openNext(source.body(stream), request.options(), new InputPart.Later(layout))) {
            sort.readNext(inputReader.records().blocks(), inputReader.records().layout(), source.number());
        } catch (IOException | ProblemException e) {
            throw CommandException.in(source.name(), e);
        }
    }

    private void write(Sorter sorter, Layout layout, TransferBuffer transfer) throws IOException {
        target.write(sorter, layout, engine.settings(), transfer, progress);
        if (layout.invalid() == OnInvalid.DROP) {
            progress.reportDropped(sorter.inputStats().invalidRecords());
        }
    }
}
