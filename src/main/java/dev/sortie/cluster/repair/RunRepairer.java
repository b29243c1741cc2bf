package dev.sortie.cluster.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.membership.ReplicaRoster;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.engine.Engine;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.Backoff;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.JobTable.Holders;
import dev.sortie.job.catalog.JobTable.ListedRun;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.StoredRun;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.thread.RequestContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Restores the number of copies that jobs ask for. Replaces this replica's damaged or missing files, and takes over its
 * share of the runs whose holders are gone or leaving. Only the methods that count runs are thread-safe.
 */
public final class RunRepairer {
    private static final Logger LOG = LoggerFactory.getLogger(RunRepairer.class);

    private final Storage storage;
    private final Metrics metrics;
    private final Catalog catalog;
    private final PeerMonitor peers;
    private final ReplicaRoster roster;
    private final RunTransfer transfer;
    private final RunCollector collector;
    private final Backoff<UUID> retries = new Backoff<>();

    /** Runs that have been fetched, and whose {@code MoveCopy} command is still pending. */
    private final Set<UUID> moving = ConcurrentHashMap.newKeySet();

    /** Damaged copies that a second reading has confirmed. */
    private final Set<UUID> confirmed = new HashSet<>();

    private long unreadableRuns;

    public RunRepairer(
            Engine engine,
            Catalog catalog,
            PeerMonitor peers,
            ReplicaRoster roster,
            RunTransfer transfer,
            RunCollector collector) {
        this.storage = engine.storage();
        this.metrics = engine.metrics();
        this.catalog = catalog;
        this.peers = peers;
        this.roster = roster;
        this.transfer = transfer;
        this.collector = collector;
    }

    /** Marks the copies that this replica should have, and whose files are missing or of the wrong size. */
    public void checkFiles() {
        for (ListedRun listed : runsWith(holders -> holders.replicas().contains(storage.id()))) {
            Run run = listed.held().run();
            if (storage.size(FileKind.RUN, run.id()) != run.fileSize()) {
                LOG.error("The run {} is missing, or has the wrong size", run.id());
                storage.markDamaged(run.id());
            }
        }
    }

    private List<ListedRun> runsWith(Predicate<Holders> test) {
        return catalog.local().read(jobs -> jobs.runs(test).toList());
    }

    /** How many runs have fewer intact, reachable copies than their jobs ask for, as far as this replica knows. */
    public long runsShortOfCopies() {
        Set<String> reachable = peers.reachableIds();
        Set<UUID> damaged = new HashSet<>(storage.damagedRuns());
        peers.reachable().forEach(peer -> damaged.addAll(peer.status().damagedRuns()));
        return catalog.local()
                .read(jobs -> jobs.countRuns(holders -> holders.isShortWithin(reachable))
                        + damaged.stream()
                                .map(jobs::run)
                                .filter(listed ->
                                        listed != null && !listed.holders().isShortWithin(reachable))
                                .count());
    }

    /** How many runs a leaving replica holds that have too few copies on the replicas that stay. */
    public long runsToHandOver() {
        Set<String> counted = roster.counted();
        return runsToKeep(holders -> holders.replicas().contains(storage.id()) && holders.isShortWithin(counted))
                .size();
    }

    /** Leaves out temporary runs. Only the replica that sorted them may merge them, so they are sorted again, not moved. */
    private List<ListedRun> runsToKeep(Predicate<Holders> test) {
        return catalog.local()
                .read(jobs -> jobs.runs(test)
                        .filter(listed -> !jobs.isTemporary(listed))
                        .toList());
    }

    public void round() {
        replaceOwnCopies();
        takeOverCopies();
        if (catalog.isLeader()) {
            reportUnreadableJobs();
        }
    }

    private void reportUnreadableJobs() {
        Set<String> counted = new HashSet<>(roster.counted());
        counted.addAll(peers.leavingIds());
        Predicate<Holders> allGone = holders -> Collections.disjoint(holders.replicas(), counted);
        long runs = catalog.local().read(jobs -> jobs.countRuns(allGone));
        if (runs > unreadableRuns) {
            Set<JobName> jobs = new LinkedHashSet<>();
            runsWith(allGone).forEach(listed -> jobs.add(listed.job().name()));
            for (JobName job : jobs) {
                try (RequestContext _ = RequestContext.forJob(job.id())) {
                    LOG.error("This job cannot be read until a lost replica returns, as it has runs on no other");
                }
            }
        }
        unreadableRuns = runs;
    }

    private void replaceOwnCopies() {
        confirmed.retainAll(storage.damagedRuns());
        for (UUID id : storage.damagedRuns()) {
            ListedRun listed = find(id);
            if (listed == null || !listed.held().holders().contains(storage.id())) {
                storage.unmarkDamaged(id);
            } else {
                attempt(listed, () -> replaceDamaged(listed.held()));
            }
        }
    }

    private void takeOverCopies() {
        Set<String> counted = roster.counted();
        Set<String> reachable = peers.reachableIds();
        Predicate<Holders> repairable = holders -> holders.isShortWithin(counted)
                && !holders.replicas().contains(storage.id())
                && !Collections.disjoint(holders.replicas(), reachable);
        Map<String, Long> rooms = roomsOfCandidates();
        for (ListedRun listed : runsToKeep(repairable)) {
            Optional<String> gone = listed.held().holders().stream()
                    .filter(holder -> !counted.contains(holder))
                    .findFirst();
            takeOverIfChosen(listed, gone.orElse(null), rooms);
        }
        // Also take over damaged copies whose holder has no room to fetch a replacement.
        for (PeerHealth peer : peers.reachable()) {
            for (UUID id : peer.status().damagedRuns()) {
                ListedRun listed = find(id);
                String holder = peer.peer().replica();
                if (listed != null
                        && listed.held().holders().contains(holder)
                        && peer.status().room() < listed.held().run().fileSize()) {
                    takeOverIfChosen(listed, holder, rooms);
                }
            }
        }
    }

    private @Nullable ListedRun find(UUID run) {
        return catalog.local().<@Nullable ListedRun>read(jobs -> jobs.run(run));
    }

    private void takeOverIfChosen(ListedRun listed, @Nullable String from, Map<String, Long> rooms) {
        StoredRun held = listed.held();
        if (!moving.contains(held.run().id())
                && isChosen(held, rooms)
                && !sources(held).isEmpty()) {
            attempt(listed, () -> takeOver(held, from));
        }
    }

    private void attempt(ListedRun listed, Runnable repair) {
        UUID id = listed.held().run().id();
        if (retries.isDue(id)) {
            try (RequestContext _ = listed.job().enterContext()) {
                try {
                    repair.run();
                } catch (ProblemException e) {
                    retries.failed(id);
                    LOG.warn("Could not restore a copy of run {} ({}), and will try again", id, e.kind());
                }
            }
        }
    }

    /** Keeps the damaged file until its replacement has arrived, as it may be the last copy of its good blocks. */
    private void replaceDamaged(StoredRun held) {
        Run run = held.run();
        if (confirmed.add(run.id()) && transfer.verify(run)) {
            return;
        }
        if (!sources(held).isEmpty()) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            collector.holdUntil(run.id(), done);
            try {
                fetch(held);
            } finally {
                done.complete(true);
            }
            confirmed.remove(run.id());
            LOG.info("Replaced the damaged copy of run {}", run.id());
        }
    }

    /** The room of each replica that could take a copy. */
    private Map<String, Long> roomsOfCandidates() {
        Map<String, Long> rooms = new HashMap<>(Map.of(storage.id(), storage.room()));
        peers.reachable().stream()
                .filter(PeerHealth::isPreferred)
                .forEach(peer -> rooms.put(peer.peer().replica(), peer.status().room()));
        return rooms;
    }

    /** Rendezvous hashing: all replicas rank the candidates for a run alike, and only the first acts. */
    private boolean isChosen(StoredRun held, Map<String, Long> rooms) {
        Run run = held.run();
        return rooms.entrySet().stream()
                .filter(each -> !held.holders().contains(each.getKey()) && each.getValue() >= run.fileSize())
                .map(Map.Entry::getKey)
                .max(Comparator.comparing(replica -> UUID.nameUUIDFromBytes((replica + run.id()).getBytes(UTF_8))))
                .equals(Optional.of(storage.id()));
    }

    /** Holds the fetched file until the {@code MoveCopy} is decided, since it may commit at any later time. */
    @SuppressWarnings("FutureReturnValueIgnored") // The next round looks again.
    private void takeOver(StoredRun held, @Nullable String from) {
        UUID id = held.run().id();
        CompletableFuture<Boolean> decided = new CompletableFuture<>();
        collector.holdUntil(id, decided);
        try {
            fetch(held);
        } catch (RuntimeException | Error e) {
            decided.complete(false);
            throw e;
        }
        moving.add(id);
        catalog.propose(new Command.MoveCopy(id, from, storage.id())).whenComplete((_, _) -> {
            moving.remove(id);
            decided.complete(true);
        });
        LOG.info("Copied run {}, which was under-replicated", id);
    }

    private void fetch(StoredRun held) {
        ProblemException failure = PeerClient.lost();
        for (Peer source : sources(held)) {
            try {
                transfer.fetch(source, held.run(), PeerClient.Wait.WHILE_RESPONSIVE);
                metrics.add(Count.REPAIRED_RUNS, 1);
                return;
            } catch (ProblemException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private List<Peer> sources(StoredRun held) {
        return peers.responsive()
                .filter(peer -> held.holders().contains(peer.peer().replica())
                        && !peer.status().damagedRuns().contains(held.run().id()))
                .map(PeerHealth::peer)
                .toList();
    }
}
