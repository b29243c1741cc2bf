package dev.sortie.job.execution;

import dev.sortie.job.model.StoredRun;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The replicas on which a job's tasks run. There may be just this one. Thread-safe. */
public interface Workers {
    /** The processes on which {@link #launch} would start a worker now. */
    Set<String> available();

    /**
     * Calls {@link JobWorker#work} on each replica. The future completes when all have returned, and fails when a
     * replica leaves. That, or cancelling it, lets each worker finish its task and then stop.
     */
    CompletableFuture<?> launch(UUID job);

    LostRuns lostRuns(List<StoredRun> runs);

    /** The runs of which no intact copy can be reached, and whether any is {@code damaged} rather than away. */
    record LostRuns(List<UUID> ids, boolean damaged) {}
}
