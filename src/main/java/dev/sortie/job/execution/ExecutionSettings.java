package dev.sortie.job.execution;

import org.jspecify.annotations.Nullable;

/**
 * How jobs are run.
 *
 * @param maxRunningJobs how many jobs run in the cluster at once. Others are queued.
 * @param taskSize the bytes that one task reads or writes; null to derive it from the memory and the replicas
 * @param maxInputSize null for no limit
 */
public record ExecutionSettings(
        int maxRunningJobs,
        @Nullable Long taskSize,
        @Nullable Long maxInputSize) {
    /** With two, a short job need not wait for a long one, and each still gets much of the memory. */
    public static final ExecutionSettings DEFAULT = new ExecutionSettings(2, null, null);

    /** The catalog copies a job's list of tasks with each one that finishes. */
    static final int MAX_TASKS = 4096;

    /** A smaller share would not repay its commits and its hop over the network. */
    private static final long MIN_SHARE = 16 << 20;

    /**
     * The number of tasks for {@code bytes}: a multiple of {@code replicas}, unless the input is small.
     *
     * @param largest the most that one task should have
     */
    int tasksFor(long bytes, long largest, int replicas) {
        if (taskSize != null) {
            return Math.clamp(Math.ceilDiv(bytes, taskSize), 1, MAX_TASKS);
        }
        long least = Math.ceilDiv(bytes, largest);
        long even = Math.ceilDiv(least, replicas) * replicas;
        return Math.clamp(Math.min(even, Math.max(least, bytes / MIN_SHARE)), 1, MAX_TASKS);
    }
}
