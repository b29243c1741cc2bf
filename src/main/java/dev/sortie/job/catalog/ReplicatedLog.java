package dev.sortie.job.catalog;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The log that the replicas agree on, as one of them uses it. Thread-safe. */
public interface ReplicatedLog {
    /**
     * Proposes a command, again and again, until this replica has applied it or the future is cancelled. A command whose
     * future is cancelled or fails may still take effect.
     */
    CompletableFuture<Outcome> propose(Command command);

    /** Completes once this replica has applied all that was committed anywhere before the call. */
    CompletableFuture<Long> catchUp();

    /** For how long this replica has known no leader; zero while it knows one. */
    Duration leaderless();

    boolean isLeader();

    /** Null until this replica belongs to a cluster. */
    @Nullable
    String clusterId();
}
