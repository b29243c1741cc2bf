package dev.sortie.job.execution;

import dev.sortie.engine.Engine;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.job.Replicas;
import dev.sortie.job.RunningAttempt;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.memory.MemoryReservation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;

/** The replicas of a {@link SimulatedCluster}, which takes no uploads. {@code network} has a copy of each run. */
record SimulatedReplicas(Engine network) implements Replicas {
    @Override
    public SortedRuns open(Manifest manifest, LongFunction<MemoryReservation> admission) {
        return network.open(StoredRun.runsOf(manifest.contents().runs()));
    }

    @Override
    public int maxCopies() {
        return 1;
    }

    @Override
    public long totalQuota() {
        return network.storage().quota().limit();
    }

    @Override
    public void checkRoom(long bytes, int copies) {
        network.storage().quota().checkRoom(bytes);
    }

    @Override
    public boolean isLost(String process) {
        return false;
    }

    @Override
    public boolean isStopping() {
        return false;
    }

    @Override
    public Map<UUID, Progress> progressOf(Collection<Attempt> attempts) {
        return Map.of();
    }

    @Override
    public SortedData sort(RecordInput input, long size, RunningAttempt attempt) {
        throw new UnsupportedOperationException();
    }

    @Override
    public RunChange compact(List<StoredRun> runs, MergeLimit limit, RunningAttempt attempt) {
        throw new UnsupportedOperationException();
    }

    @Override
    public LocalTasks local() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void collectGarbage(List<StoredRun> runs) {
        // Runs are deleted when they are dropped, and before the next job.
    }
}
