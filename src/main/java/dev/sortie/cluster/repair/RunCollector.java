package dev.sortie.cluster.repair;

import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.Claim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * Garbage-collects this replica's run files. A run stays while the catalog lists this replica as its holder, or while
 * it has a <em>hold</em>: an attempt or a transfer that may still get it listed. Runs that a sort still owns are not
 * tracked. Thread-safe.
 */
public final class RunCollector implements CatalogState.Listener {
    private final Storage storage;
    private final CatalogState state;

    /** All tracked runs. */
    private final Set<UUID> kept;

    private final Map<UUID, Predicate<JobTable>> holds = new HashMap<>();
    private final Queue<UUID> released = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean allReleased = new AtomicBoolean();
    private boolean started;
    private boolean paused;

    /** Must be constructed before any sort begins, because it tracks every run file that it finds. */
    public RunCollector(Storage storage, CatalogState state) {
        this.storage = storage;
        this.state = state;
        this.kept = new HashSet<>(storage.list(FileKind.RUN));
        state.subscribe(this);
    }

    /** Enables deletion. Call once the state includes all that was committed before this process started. */
    public synchronized void start() {
        // The last process may have written runs for any attempt that is still under way.
        List<UUID> attempts = state.read(jobs ->
                jobs.attempts().stream().map(open -> open.attempt().id()).toList());
        for (UUID run : kept) {
            if (!state.read(jobs -> jobs.isHeldBy(run, storage.id()))) {
                hold(run, jobs -> attempts.stream().anyMatch(attempt -> jobs.attempt(attempt) != null));
            }
        }
        started = true;
        collect();
    }

    /** Charges this replica's runs to their jobs' owners, which the files do not name. */
    public void chargeOwners() {
        state.read(jobs -> jobs.runs(holders -> holders.replicas().contains(storage.id()))
                        .toList())
                .forEach(this::chargeOwner);
    }

    private void chargeOwner(JobTable.ListedRun listed) {
        storage.assign(listed.held().run().id(), listed.job().name().owner());
    }

    /** Tracks {@code run}, and keeps it for as long as the claim's attempt may commit it. */
    synchronized void claim(UUID run, Claim claim) {
        kept.add(run);
        hold(run, jobs -> state.appliedIndex() < claim.logIndex() || jobs.attempt(claim.attempt()) != null);
    }

    /** Tracks {@code run}, and keeps it until {@code done} completes. */
    synchronized void holdUntil(UUID run, Future<?> done) {
        kept.add(run);
        hold(run, _ -> !done.isDone());
    }

    private void hold(UUID run, Predicate<JobTable> condition) {
        holds.merge(run, condition, Predicate::or);
    }

    /** Puts off deletion, so that those who are reading a run here do not fail when it moves to another replica. */
    public synchronized void pause() {
        paused = true;
    }

    public synchronized void resume() {
        paused = false;
        collect();
    }

    /** Whether an attempt or a transfer may still get a run of this replica listed. */
    public synchronized boolean hasHolds() {
        return holds.values().stream().anyMatch(hold -> state.read(hold::test));
    }

    public synchronized void collect() {
        if (!started || paused) {
            return;
        }
        Set<UUID> candidates = new HashSet<>(allReleased.getAndSet(false) ? kept : Set.of());
        for (UUID run; (run = released.poll()) != null; ) {
            candidates.add(run);
        }
        holds.entrySet().removeIf(hold -> {
            boolean ended = !state.read(hold.getValue()::test);
            if (ended) {
                candidates.add(hold.getKey());
            }
            return ended;
        });
        for (UUID run : candidates) {
            if (!holds.containsKey(run) && !state.read(jobs -> jobs.isHeldBy(run, storage.id())) && kept.remove(run)) {
                storage.delete(FileKind.RUN, run);
            } else {
                // A shared run may have outlived the job that made it.
                state.read(jobs -> Optional.ofNullable(jobs.run(run))).ifPresent(this::chargeOwner);
            }
        }
    }

    @Override
    public void runReleased(UUID run) {
        released.add(run);
    }

    @Override
    public void replaced() {
        allReleased.set(true);
    }
}
