package dev.sortie.job.task;

import dev.sortie.engine.Engine;
import dev.sortie.engine.ExternalSort;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.SortStats;
import dev.sortie.engine.Spiller;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorKind;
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
        InputStats inputStats;
        SortStats stats;
        List<Run> runs;
        try (ExternalSort sort = new ExternalSort(engine, input, job.limitSpec(), progress)) {
            inputStats = sort.read(part - 1);
            Spiller spill = sort.toRuns();
            sync(spill.runs());
            stats = spill.stats();
            runs = spill.handOver();
        } catch (ProblemException e) {
            throw reported(e);
        }
        List<StoredRun> held = publisher.publish(runs, job.request().copies(), claim, () -> progress.accept(0));
        return new SortedData(held, 0, inputStats, stats, Map.of(name, inputStats.records()), Map.of());
    }

    /** Merges runs of this replica until they are within the fan-in. It deletes none of them. */
    public RunChange compact(List<Run> runs, Job job, Claim claim, MemoryReservation reservation, Runnable checkpoint)
            throws IOException {
        Set<Run> merged = new LinkedHashSet<>(runs);
        List<Run> added;
        SortStats stats;
        try (Spiller spill = new Spiller(engine, reservation, job.limitSpec(), checkpoint)) {
            spill.borrow(runs);
            spill.reduce();
            added = spill.runs().stream().filter(run -> !merged.contains(run)).toList();
            sync(added);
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

    private void sync(List<Run> runs) {
        engine.storage().sync(FileKind.RUN, runs.stream().map(Run::id).toList());
    }

    private ProblemException reported(ProblemException failure) {
        return failure.kind() == ErrorKind.DISK_FULL ? onFullDisk.apply(failure) : failure;
    }
}
