package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.engine.storage.Storage;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.util.List;

/** What all sorts of a replica share. {@code maxInputSize} limits one input, in bytes. Thread-safe. */
public record Engine(
        EngineSettings settings, MemoryBudget budget, Storage storage, long maxInputSize, Metrics metrics) {
    /** An engine with metrics of its own. */
    public Engine(EngineSettings settings, MemoryBudget budget, Storage storage, long maxInputSize) {
        this(settings, budget, storage, maxInputSize, new Metrics());
    }

    /** Consumes the result of a sort, which is valid only during the call. */
    @FunctionalInterface
    public interface Receiver {
        void receive(Layout layout, InputStats inputStats, Result result) throws IOException;
    }

    /** Sorts a body, passes the result to {@code receiver}, and then frees all of the sort's memory and files. */
    public SortStats sort(SortRequest request, Body body, Receiver receiver) throws IOException {
        checkInputSize(body.length());
        if (body.length() > settings.memory() && request.limitSpec().equals(LimitSpec.EVERYTHING)) {
            storage.quota().checkRoom(body.length());
            storage.quota().checkCallerRoom(body.length());
        }
        try (InputReader inputReader = admit(body, request.options(), new InputPart.Whole());
                ExternalSort sort = new ExternalSort(this, inputReader.records(), request.limitSpec(), _ -> {})) {
            InputStats inputStats = sort.read(0);
            Layout layout = inputReader.records().layout();
            inputStats.checkFieldsFound(layout);
            receiver.receive(layout, inputStats, sort.records().asResult());
            return sort.stats();
        }
    }

    /** Waits for a memory reservation, then samples an input, or one part of it, to infer its layout. */
    public InputReader admit(Body body, ReadOptions options, InputPart inputPart) throws IOException {
        return new InputReader(this, body, options, inputPart, null);
    }

    /** Waits for a memory reservation and opens the runs. Closing them releases the reservation. */
    public LocalRuns open(List<Run> runs) {
        MemoryReservation reservation = budget.admit(minReservationToRead(runs));
        return new LocalRuns(storage, runs, reservation, settings.workers(), reservation::close);
    }

    /** The minimum reservation for merging these runs. */
    public long minReservationToRead(List<Run> runs) {
        return minReservationToMerge(runs.stream().map(Run::whole).toList());
    }

    public long minReservationToMerge(List<RunSlice> slices) {
        long blocks =
                slices.stream().mapToLong(slice -> slice.run().largestBlock()).sum();
        long bytes = slices.stream().mapToLong(slice -> slice.extent().offset()).sum();
        return Math.max(settings.minReservation(bytes), Math.min(blocks, settings.memory() / 4));
    }

    /** Opens the runs under an existing reservation, which the caller closes. */
    public LocalRuns open(List<Run> runs, MemoryReservation reservation) {
        return new LocalRuns(storage, runs, reservation, settings.workers(), () -> {});
    }

    public Engine withMaxInputSize(long bytes) {
        return new Engine(settings, budget, storage, bytes, metrics);
    }

    public void checkInputSize(long bytes) {
        checkInputSize(bytes, maxInputSize);
    }

    public static void checkInputSize(long bytes, long maxInputSize) {
        if (bytes > maxInputSize) {
            String detail = "The input is larger than max-input-size, " + maxInputSize + " bytes.";
            throw ErrorCode.INPUT_TOO_LARGE.because(detail).pastLimit(maxInputSize);
        }
    }
}
