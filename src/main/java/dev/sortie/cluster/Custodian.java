package dev.sortie.cluster;

import dev.sortie.job.Attempt;
import dev.sortie.job.HeldRun;
import dev.sortie.job.Job;
import dev.sortie.job.Manifest;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.watch.Count;
import dev.sortie.watch.LoggedJob;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this replica's disk in line with the catalogue, round after round: it copies runs that are short of holders, gives
 * up surplus copies, and removes the runs that no job has here. Each replica changes only its own place among a run's
 * holders. One thread.
 */
final class Custodian {
    private static final Logger LOG = LoggerFactory.getLogger(Custodian.class);

    /** Stands for the attempts that were under way when this replica came back, any of which may commit a run found here. */
    static final UUID BEFORE_START = new UUID(0, 0);

    /** How many repair delays go by before another replica is no longer waited for. */
    private static final long PATIENCE = 10;

    private final Worker worker;
    private final SharedCatalogue catalogue;
    private final Ledger ledger;
    private final Duration repairDelay;
    private final String self;
    private final long started = System.nanoTime();
    private @Nullable Set<UUID> attemptsAtStart;

    /** When each run was first seen to be short of holders. */
    private Map<UUID, Long> shortSince = Map.of();

    Custodian(Worker worker, SharedCatalogue catalogue, Ledger ledger, Duration repairDelay) {
        this.worker = worker;
        this.catalogue = catalogue;
        this.ledger = ledger;
        this.repairDelay = repairDelay;
        this.self = worker.engine.storage().id();
    }

    static long runsShortOfCopies(Node node, Ledger ledger) {
        List<Peer> peers = node.peers();
        return ledger.jobs().stream()
                .mapToLong(manifest -> manifest.contents().runs().stream()
                        .filter(held -> holders(held, peers).size()
                                < manifest.job().request().copies())
                        .count())
                .sum();
    }

    void round() {
        // A run that is kept now was either committed before the catching up, or its attempt is seen to be under way.
        Map<UUID, UUID> kept = Map.copyOf(worker.kept);
        catalogue.catchUp();
        List<Manifest> jobs = ledger.jobs();
        sweep(kept, jobs);
        Map<UUID, Long> stillShort = new HashMap<>();
        for (Manifest manifest : jobs) {
            for (HeldRun held : manifest.contents().runs()) {
                try (LoggedJob _ = LoggedJob.enter(manifest.job().name().id())) {
                    tend(manifest.job(), held, stillShort);
                } catch (ProblemException e) {
                    LOG.warn(
                            "Could not bring run {} of job {} to its number of copies ({})",
                            held.run().id(),
                            manifest.job().name().id(),
                            e.category());
                }
            }
        }
        shortSince = stillShort;
    }

    private void sweep(Map<UUID, UUID> kept, List<Manifest> jobs) {
        Set<UUID> underWay = jobs.stream()
                .flatMap(manifest -> manifest.attempts().values().stream())
                .map(Attempt::id)
                .collect(Collectors.toCollection(HashSet::new));
        attemptsAtStart = attemptsAtStart != null ? attemptsAtStart : Set.copyOf(underWay);
        // After a full stop, a replica that is still away may be the only one to know of a job.
        boolean heardAll = worker.node.peers().size() == worker.node.size()
                || System.nanoTime() - started > repairDelay.toNanos() * PATIENCE;
        if (!Collections.disjoint(attemptsAtStart, underWay) || !ledger.isComplete() || !heardAll) {
            underWay.add(BEFORE_START);
        }
        Set<UUID> named = jobs.stream()
                .flatMap(manifest -> manifest.contents().runs().stream())
                .filter(held -> held.holders().contains(self))
                .map(held -> held.run().id())
                .collect(Collectors.toSet());
        kept.forEach((run, attempt) -> {
            if (!named.contains(run) && !underWay.contains(attempt)) {
                worker.delete(run);
            }
        });
    }

    private void tend(Job job, HeldRun held, Map<UUID, Long> stillShort) {
        List<Peer> peers = worker.node.peers();
        List<Peer> holders = holders(held, peers);
        int copies = job.request().copies();
        UUID run = held.run().id();
        if (held.holders().contains(self)) {
            boolean surplus = holders.size() > copies && holders.getLast().isSelf() && othersHave(run, copies);
            if (surplus
                    || (held.holders().size() > 1 && !worker.engine.storage().has(FileKind.RUN, run))) {
                changeHolders(
                        job,
                        held,
                        held.holders().stream().filter(id -> !id.equals(self)).toList());
            }
        } else if (!holders.isEmpty() && holders.size() < copies && !worker.draining) {
            long since = shortSince.getOrDefault(run, System.nanoTime());
            stillShort.put(run, since);
            if (System.nanoTime() - since >= repairDelay.toNanos()
                    && isChosen(held, peers, System.nanoTime() - since)) {
                repair(job, held, holders.getFirst());
            }
        }
    }

    private boolean othersHave(UUID run, int copies) {
        return worker.node.askAll(Worker.class, new Placement.Holds(List.of(run))).entrySet().stream()
                        .filter(answer -> !answer.getKey().isSelf()
                                && !answer.getValue().runs().isEmpty())
                        .count()
                >= copies;
    }

    /** All replicas rank themselves alike for a run. The first repairs it, and each next one if it has waited in vain. */
    private boolean isChosen(HeldRun held, List<Peer> peers, long waitedNanos) {
        List<String> candidates = peers.stream()
                .map(Peer::storage)
                .filter(id -> !held.holders().contains(id))
                .sorted(Comparator.comparingInt(
                        id -> id.hashCode() ^ held.run().id().hashCode()))
                .toList();
        return waitedNanos >= repairDelay.toNanos() * (1 + PATIENCE * candidates.indexOf(self));
    }

    private void repair(Job job, HeldRun held, Peer holder) {
        UUID run = held.run().id();
        if (!worker.kept.containsKey(run)) {
            Copies.fetch(worker, holder, List.of(held.run()));
            worker.kept.put(run, UUID.randomUUID());
        }
        changeHolders(
                job,
                held,
                Stream.concat(held.holders().stream(), Stream.of(self)).toList());
        Count.REPAIRED_RUNS.add(1);
        LOG.info("Copied run {}, which was short of holders", run);
    }

    /** Does nothing if the run's holders have changed meanwhile; the next round looks again. */
    private void changeHolders(Job job, HeldRun held, List<String> holders) {
        catalogue.update(
                job.name(),
                current -> current == null
                        ? null
                        : current.withContents(current.contents()
                                .withRuns(current.contents().runs().stream()
                                        .map(each -> each.equals(held) ? new HeldRun(held.run(), holders) : each)
                                        .toList())));
    }

    /** Those of a run's holders that are in the cluster, in the manifest's order. */
    private static List<Peer> holders(HeldRun held, List<Peer> peers) {
        return held.holders().stream()
                .flatMap(id ->
                        peers.stream().filter(peer -> peer.storage().equals(id)).limit(1))
                .toList();
    }
}
