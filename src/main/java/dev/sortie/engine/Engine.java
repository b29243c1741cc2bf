package dev.sortie.engine;

import dev.sortie.format.Layout;
import dev.sortie.format.ReadOptions;
import dev.sortie.lane.Selection;
import dev.sortie.memory.Lease;
import dev.sortie.memory.MemoryBudget;
import dev.sortie.merge.LocalRuns;
import dev.sortie.problem.ErrorCode;
import dev.sortie.store.Run;
import dev.sortie.store.Storage;
import dev.sortie.watch.Metrics;
import java.io.IOException;
import java.util.List;

/**
 * What all sorts of a replica share: the settings, the memory, the disk and the metrics. Thread-safe.
 *
 * @param maxInputSize the most bytes that one input may have
 */
public record Engine(
        EngineSettings settings, MemoryBudget budget, Storage storage, long maxInputSize, Metrics metrics) {
    /** An engine with metrics of its own. */
    public Engine(EngineSettings settings, MemoryBudget budget, Storage storage, long maxInputSize) {
        this(settings, budget, storage, maxInputSize, new Metrics());
    }

    /** Takes the outcome of a sort, which is gone when this returns. */
    @FunctionalInterface
    public interface Receiver {
        void receive(Layout layout, Tally tally, Result result) throws IOException;
    }

    /** Sorts a body and hands the result over, leaving nothing behind. */
    public SortStats sort(SortRequest request, Body body, Receiver receiver) throws IOException {
        checkInputSize(body.length());
        if (body.length() > settings.memory() && request.selection().equals(Selection.EVERYTHING)) {
            storage.checkRoom(body.length());
        }
        try (Intake intake = admit(body, request.options(), new Portion.Whole());
                ExternalSort sort = new ExternalSort(this, intake.records(), request.selection(), _ -> {})) {
            Tally tally = sort.read(0);
            Layout layout = intake.records().layout();
            tally.checkFieldsFound(layout);
            receiver.receive(layout, tally, sort.result());
            return sort.stats();
        }
    }

    /** Admits an input, or one part of it, and reads its opening. */
    public Intake admit(Body body, ReadOptions options, Portion portion) throws IOException {
        return new Intake(this, body, options, portion);
    }

    /** Admits a request that is to read these runs, and opens them. */
    public LocalRuns open(List<Run> runs) {
        Lease lease = budget.admit(floorToRead(runs));
        return new LocalRuns(storage, runs, lease, settings.lanes(), lease::close);
    }

    /** The memory with which these runs can be merged. */
    public long floorToRead(List<Run> runs) {
        long blocks = runs.stream().mapToLong(Run::largestBlock).sum();
        long bytes = runs.stream().mapToLong(Run::fileSize).sum();
        return Math.max(settings.floor(bytes), Math.min(blocks, settings.memory() / 4));
    }

    /** Opens runs for a request that has been admitted. */
    public LocalRuns open(List<Run> runs, Lease lease) {
        return new LocalRuns(storage, runs, lease, settings.lanes(), () -> {});
    }

    public Engine withMaxInputSize(long bytes) {
        return new Engine(settings, budget, storage, bytes, metrics);
    }

    public void checkInputSize(long bytes) {
        checkInputSize(bytes, maxInputSize);
    }

    public static void checkInputSize(long bytes, long maxInputSize) {
        if (bytes > maxInputSize) {
            throw ErrorCode.INPUT_TOO_LARGE
                    .because("The input is larger than max-input-size, " + maxInputSize + " bytes.")
                    .pastLimit(maxInputSize);
        }
    }
}
