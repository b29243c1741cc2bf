package dev.sortie.job;

import dev.sortie.engine.RecordInput;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;

/** The replicas that sort a job's blocks into runs, hold those, and read them back. There may be just this one. Thread-safe. */
public interface Replicas {
    /** The most copies that a job may ask for. */
    int maxCopies();

    /** The sum of all replicas' disk quotas, in bytes. */
    long totalQuota();

    /** Throws {@code DISK_FULL} if {@code copies} copies of {@code bytes} are known not to fit. */
    void checkRoom(long bytes, int copies);

    boolean isLost(String process);

    /** Whether this replica is shutting down. */
    boolean isStopping();

    /** The progress of attempts of other processes, as far as those answer promptly. */
    Map<UUID, Progress> progressOf(Collection<Attempt> attempts);

    /** Sorts all the blocks into runs, synced on as many replicas as the job asks for. The size is -1 if it is not known. */
    SortedData sort(RecordInput input, long size, RunningAttempt attempt) throws IOException;

    /** Merges runs until those of each replica are within {@code limit}. Deletes none of the inputs. */
    RunChange compact(List<StoredRun> runs, MergeLimit limit, RunningAttempt attempt) throws IOException;

    /** What this replica can do by itself. */
    LocalTasks local();

    /** Opens the runs of a job that has succeeded, to count and merge their frames, with memory from {@code admission}. */
    SortedRuns open(Manifest manifest, LongFunction<MemoryReservation> admission);

    /**
     * Makes this replica and the holders of {@code runs} delete unlisted files now. They would within a second anyway,
     * but a caller who has just deleted a job expects the space to be free.
     */
    void collectGarbage(List<StoredRun> runs);
}
