package dev.sortie.cluster.membership;

import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Starts work on other replicas. */
public interface TaskLauncher {
    /** What a replica does when work is started on it. */
    @FunctionalInterface
    interface Runner {
        /** Fetches its task of a group from the process that coordinates it, and does it unless that is cancelled. */
        void run(UUID group, String coordinator, BooleanSupplier cancelled);
    }

    /** The processes on which work can be started now. */
    Set<String> workers();

    /**
     * Has the {@link Runner} called on each of these processes. The future completes when all have returned, and fails if any
     * member is lost, which cancels them all. So does cancelling it.
     */
    CompletableFuture<?> launch(UUID group, Set<String> processes);
}
