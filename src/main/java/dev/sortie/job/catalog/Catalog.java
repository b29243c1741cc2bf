package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;

import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Claim;
import dev.sortie.runtime.caller.FairShare;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Blocking access to the replicated catalog. Reads and writes are linearizable. Thread-safe. */
public final class Catalog {
    /** Bounds the wait where a leader is known, but does not answer. */
    private static final Duration MAX_WAIT = Duration.ofMinutes(1);

    private static final long CHECK_MILLIS = 200;

    private final ReplicatedLog log;
    private final CatalogState state;
    private final Duration maxElection;
    private final long heap;

    /** Calls fail once there has been no leader for {@code maxElection}. {@code heap} is the JVM's maximum. */
    public Catalog(ReplicatedLog log, CatalogState state, Duration maxElection, long heap) {
        this.heap = heap;
        this.log = log;
        this.state = state;
        this.maxElection = maxElection;
    }

    /**
     * Commits a command, and returns once {@link #local} shows its effect.
     *
     * @throws ProblemException with the command's refusal; or as {@code UNAVAILABLE}, in which case it may yet take effect
     */
    public Outcome commit(Command command) {
        Outcome outcome = await(log.propose(command));
        if (outcome.refusal() != null) {
            throw new ProblemException(outcome.refusal());
        }
        return outcome;
    }

    /** Commits commands concurrently, and returns their outcomes in order. */
    public List<Outcome> commitAll(List<? extends Command> commands) {
        List<CompletableFuture<Outcome>> futures =
                commands.stream().map(log::propose).toList();
        try {
            return futures.stream().map(this::await).toList();
        } finally {
            futures.forEach(future -> future.cancel(false));
        }
    }

    /** Proposes a command, without giving up and without waiting. */
    public CompletableFuture<Outcome> propose(Command command) {
        return log.propose(command);
    }

    /** The state, with all that was committed before this call. */
    public CatalogState current() {
        await(log.catchUp());
        checkOpen();
        return state;
    }

    /** The state as far as this replica has applied it. */
    public CatalogState local() {
        return state;
    }

    /** Refuses callers while jobs of format 1 may still be imported. */
    public void checkOpen() {
        Duration wait = log.leaderless().compareTo(maxElection) > 0 ? Duration.ZERO : maxElection;
        if (!state.await(_ -> state.isOpen(), wait)) {
            throw notOpen();
        }
    }

    private static ProblemException notOpen() {
        return ErrorCode.UNAVAILABLE.because(
                "The cluster is being founded, which takes all of its first cluster.size replicas,"
                        + " and not just a majority. Try again shortly.");
    }

    /** Rejects a new job before the catalog outgrows the heap, which would crash every replica at every start. */
    public void checkRoom() {
        String caller = RequestContext.caller();
        long free = heap - state.read(JobTable::heap);
        if (!caller.isEmpty() && !FairShare.allowsMore(state.read(jobs -> jobs.heapOf(caller)), free)) {
            throw ErrorCode.TOO_MANY_JOBS.because(
                    "You have as many jobs as the service's memory can list for one caller. Delete some.");
        }
        if (free < 0) {
            throw ErrorCode.TOO_MANY_JOBS.because(
                    "There are as many jobs as the service's memory can list. Jobs must be deleted or expire, or it needs a larger Java heap.");
        }
    }

    /** The claim of an attempt whose {@code Begin} or {@code Create} this replica has applied. */
    public Claim claimOf(Attempt attempt) {
        return new Claim(requireNonNull(log.clusterId()), attempt.id(), state.appliedIndex());
    }

    public boolean isLeader() {
        return log.isLeader();
    }

    private <T> T await(CompletableFuture<T> future) {
        long start = System.nanoTime();
        try {
            while (log.leaderless().compareTo(maxElection) <= 0 && System.nanoTime() - start < MAX_WAIT.toNanos()) {
                try {
                    return future.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    // An election may be under way.
                }
            }
            throw log.clusterId() == null
                    ? notOpen()
                    : ErrorCode.NO_MAJORITY.because("Jobs need a majority of the replicas, and this one reaches none."
                            + " Try again shortly, or on another replica.");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw interrupted();
        } finally {
            future.cancel(false);
        }
    }

    /** The error for an attempt that the catalog no longer lists. */
    public static ProblemException attemptEnded() {
        return ErrorCode.REPLICA_LOST.because("This replica was taken for lost. Send the input again.");
    }

    /** The error for an interrupted caller. Restores the thread's interrupt flag. */
    public static ProblemException interrupted() {
        Thread.currentThread().interrupt();
        return ProblemException.stopping();
    }
}
