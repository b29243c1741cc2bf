package dev.sortie.job.task;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SecondSort;
import dev.sortie.engine.SortStats;
import dev.sortie.engine.Sorter;
import dev.sortie.engine.Spiller;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.result.SortedRecords;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.record.format.Layout;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;

/**
 * Sorts and compacts on this replica, and publishes the runs. Thread-safe.
 *
 * @param name this replica's name
 * @param onFullDisk converts the error for a full local disk into the one to report
 */
public record LocalTasks(
        Engine engine, String name, RunPublisher publisher, UnaryOperator<ProblemException> onFullDisk) {

    /** Sorts blocks of a part. {@code progress} is called often with the further records read; it may throw. */
    public SortedData sort(RecordInput input, Job job, int part, Claim claim, LongConsumer progress)
            throws IOException {
        job.checkKeyEncoding();
        try (ExternalSort sort = new ExternalSort(engine, input, job.limitSpec(), progress)) {
            try {
                sort.read(part - 1);
            } catch (ProblemException e) {
                throw reported(e);
            }
            return keepRuns(sort, job, claim, () -> progress.accept(0));
        }
    }

    /** Ends a sort that has read its input, and publishes its runs. */
    public SortedData keepRuns(Sorter sort, Job job, Claim claim, Runnable checkpoint) throws IOException {
        List<Run> runs;
        try {
            Spiller spill = sort.toRuns();
            sync(spill.runs(), job);
            runs = spill.handOver();
        } catch (ProblemException e) {
            throw reported(e);
        }
        List<StoredRun> held = publisher.publish(runs, job.request().copies(), claim, checkpoint);
        // Other replicas may have written for this caller since this one last asked.
        engine.storage().quota().checkCallerRoomInCluster(0);
        return describe(sort, held);
    }

    /** The totals of a sort on this replica, with the runs that are kept of it. */
    public SortedData describe(Sorter sort, List<StoredRun> runs) {
        InputStats read = sort.inputStats();
        return new SortedData(runs, 0, read, sort.stats(), Map.of(name, read.records()), Map.of());
    }

    /** Merges runs of this replica until they are within {@code limit}. It deletes none of them. */
    public RunChange compact(
            List<Run> runs, MergeLimit limit, Job job, Claim claim, MemoryReservation reservation, Runnable checkpoint)
            throws IOException {
        Set<Run> merged = new LinkedHashSet<>(runs);
        List<Run> added;
        SortStats stats;
        try (Spiller spill =
                new Spiller(engine, reservation, job.request().sort().beforeSecondSort(), checkpoint)) {
            spill.borrow(runs);
            spill.reduce(limit);
            added = spill.runs().stream().filter(run -> !merged.contains(run)).toList();
            sync(added, job);
            stats = spill.stats();
            spill.handOver().forEach(merged::remove);
        } catch (ProblemException e) {
            throw reported(e);
        }
        List<StoredRun> held = publisher.publish(added, job.request().copies(), claim, checkpoint);
        return new RunChange(
                merged.stream().map(Run::id).toList(),
                new SortedData(held, 0, InputStats.NONE, stats, Map.of(), Map.of()));
    }

    /** Sorts what {@code unique} has kept of a job into the order of its result, and publishes those runs. */
    public SortedData secondSort(SortedRecords kept, Job job, Layout layout, Claim claim, Runnable checkpoint)
            throws IOException {
        try (ExternalSort sort =
                SecondSort.of(engine, layout, kept, -1, job.request().sort().afterSecondSort(), checkpoint)) {
            List<StoredRun> runs = keepRuns(sort, job, claim, checkpoint).runs();
            return new SortedData(runs, 0, InputStats.NONE, sort.stats(), Map.of(), Map.of());
        } catch (ProblemException e) {
            throw reported(e);
        }
    }

    private void sync(List<Run> runs, Job job) {
        if (job.request().keepsRuns()) {
            engine.storage().sync(FileKind.RUN, runs.stream().map(Run::id).toList());
        }
    }

    private ProblemException reported(ProblemException failure) {
        return failure.problem().code() == ErrorCode.DISK_FULL ? onFullDisk.apply(failure) : failure;
    }
}
