package dev.sortie.cluster.membership;

import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Registration;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the replicas registered in the catalog with those that are reachable. Thread-safe. */
public final class ReplicaRoster {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaRoster.class);

    private final Catalog catalog;
    private final PeerMonitor peers;
    private final int size;
    private final int maxCopies;
    private final Duration repairDelay;
    private final Map<String, Long> missingSince = new ConcurrentHashMap<>();

    public ReplicaRoster(Catalog catalog, PeerMonitor peers, ClusterSettings.Policy policy) {
        this.catalog = catalog;
        this.peers = peers;
        this.size = policy.size();
        this.maxCopies = policy.maxCopies();
        this.repairDelay = policy.repairDelay();
    }

    /** How many replicas there are meant to be. */
    public int expected() {
        CatalogState state = catalog.local();
        return state.isOpen() ? Math.max(1, state.replicas().size()) : size;
    }

    /** The most copies that a job may ask for. */
    public int maxCopies() {
        return Math.min(maxCopies, Math.max(size, expected()));
    }

    public List<Registration> missing() {
        Set<String> reachable = peers.reachableIds();
        return catalog.local().replicas().stream()
                .filter(replica -> !reachable.contains(replica.id()))
                .toList();
    }

    /** The replicas whose copies still count: those that are there to stay, and those that may just be restarting. */
    public Set<String> counted() {
        Set<String> counted = new HashSet<>(peers.reachableIds());
        missing().stream().filter(replica -> !isOverdue(replica)).forEach(replica -> counted.add(replica.id()));
        counted.removeAll(peers.leavingIds());
        return counted;
    }

    private boolean isOverdue(Registration replica) {
        long since = missingSince.computeIfAbsent(replica.id(), _ -> System.nanoTime());
        return System.nanoTime() - since >= repairDelay.toNanos();
    }

    /** Tracks missing replicas. The leader forgets one that is overdue or replaced, if {@code size} replicas remain. */
    public void tick() {
        List<Registration> missing = missing();
        missingSince.keySet().retainAll(missing.stream().map(Registration::id).toList());
        List<PeerHealth> others = peers.reachable();
        for (Registration replica : missing) {
            boolean replaced = replica.name().equals(peers.self().name())
                    || others.stream().anyMatch(other -> other.peer().name().equals(replica.name()));
            if ((isOverdue(replica) || replaced) && 1 + others.size() >= size && catalog.isLeader()) {
                forget(replica);
            }
        }
    }

    /** Forgets the missing replicas of a name. One that comes back after all joins anew. */
    public void remove(String name) {
        Predicate<Registration> hasName = replica -> replica.name().equals(name);
        if (catalog.current().replicas().stream().noneMatch(hasName)) {
            throw ErrorCode.REPLICA_NOT_FOUND.because("There is no replica " + Problem.quote(name) + ".");
        }
        List<Registration> named = missing().stream().filter(hasName).toList();
        if (named.isEmpty()) {
            throw ErrorCode.CONFLICT.because(
                    "That replica is not missing. Stop it, wait until /v1/cluster lists it as missing, and try again.");
        }
        named.forEach(this::forget);
    }

    private void forget(Registration replica) {
        if (catalog.commit(new Command.Forget(replica.session())).changed()) {
            LOG.info("The replica {} is no longer part of the cluster", replica.name());
        }
    }
}
