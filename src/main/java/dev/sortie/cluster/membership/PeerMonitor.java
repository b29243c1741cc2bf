package dev.sortie.cluster.membership;

import dev.sortie.cluster.peer.Futures;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.job.model.Claim;
import dev.sortie.runtime.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks the health of the other replicas, and aborts calls to those that fail. Thread-safe. */
public final class PeerMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(PeerMonitor.class);

    /** How long a former member is still polled. After a partition, its peer port answers before Hazelcast merges. */
    private static final Duration FORGET_AFTER = Duration.ofMinutes(10);

    private static final Duration MAX_REFRESH = Duration.ofSeconds(1);

    private final Peer self;
    private final Supplier<@Nullable String> cluster;
    private final Supplier<ReplicaStatus> ownStatus;
    private final PeerClient client;
    private final PeerServer server;
    private final Duration lostAfter;

    /** In the order in which they were first seen. */
    private final List<PeerHealth> known = new CopyOnWriteArrayList<>();

    /** The peers that were responsive at the last {@link #update}, which alone uses this field and the next two. */
    private final Set<Peer> wasResponsive = new HashSet<>();

    private final Set<Peer> warnedOf = new HashSet<>();
    private List<String> lastNames = List.of();

    private volatile boolean leaving;

    public PeerMonitor(
            Peer self,
            Supplier<@Nullable String> cluster,
            Supplier<ReplicaStatus> ownStatus,
            PeerClient client,
            PeerServer server,
            Duration lostAfter) {
        this.self = self;
        this.cluster = cluster;
        this.ownStatus = ownStatus;
        this.client = client;
        this.server = server;
        this.lostAfter = lostAfter;
        server.answer(ReplicaStatus.ENDPOINT, (_, _) -> ownStatus.get());
    }

    /** To be called several times a second, with Hazelcast's members. */
    @SuppressWarnings("FutureReturnValueIgnored") // A poll notes its own outcome.
    public void update(List<Peer> members) {
        members.stream()
                .filter(member -> !member.process().equals(self.process())
                        && byProcess(member.process()).isEmpty())
                .forEach(member -> known.add(new PeerHealth(member, lostAfter)));
        for (PeerHealth health : List.copyOf(known)) {
            Peer peer = health.peer();
            health.setMember(members.contains(peer));
            abortIfFailing(health);
            warnIfMisplaced(health);
            boolean restarted =
                    members.stream().anyMatch(member -> member.replica().equals(peer.replica()));
            if (!health.isMember() && health.isLost() && (restarted || health.hasFailedFor(FORGET_AFTER))) {
                known.remove(health);
                warnedOf.remove(peer);
            } else if (health.isPollDue()) {
                health.poll(client);
            }
        }
        List<String> names = selfAndReachable().map(Peer::name).sorted().toList();
        if (!names.equals(lastNames)) {
            LOG.info("The replicas are {}", names);
            lastNames = names;
        }
    }

    private void abortIfFailing(PeerHealth health) {
        Peer peer = health.peer();
        if (health.isResponsive()) {
            wasResponsive.add(peer);
        } else if (wasResponsive.remove(peer) || health.hasFailedFor(Duration.ZERO)) {
            client.abort(peer, PeerClient.Wait.WHILE_RESPONSIVE);
            client.closeIdle(peer);
        }
        if (health.isLost()) {
            client.abort(peer, PeerClient.Wait.UNTIL_LOST);
            server.abort(peer.process());
        }
    }

    private void warnIfMisplaced(PeerHealth health) {
        Peer peer = health.peer();
        if (health.isMember() && !health.hasAnswered() && health.isLost() && warnedOf.add(peer)) {
            LOG.warn(
                    "{} is a member, but its peer port {} does not answer. Is that port open, and cluster.encrypt the same?",
                    peer.name(),
                    peer.address().getPort());
        } else if (isForeign(health) && warnedOf.add(peer)) {
            LOG.error(
                    "This replica belongs to the cluster {}, and {} to the cluster {}. The two ignore each other. Stop the one"
                            + " that is out of place. If its cluster was given up in a recovery, delete only its file catalog, and it"
                            + " joins with its runs. Otherwise its jobs are its own: keep its directories, and join with empty ones.",
                    cluster.get(),
                    peer.name(),
                    health.status().cluster());
        }
    }

    /** Whether the peer shares our secret but has another cluster's catalog, as after it was started alone. */
    private boolean isForeign(PeerHealth health) {
        String own = cluster.get();
        String other = health.hasAnswered() ? health.status().cluster() : null;
        return own != null && other != null && !own.equals(other);
    }

    /** If so, this replica is the misplaced one, and must not report itself ready. */
    public boolean isOutnumberedByAnotherCluster() {
        Predicate<PeerHealth> foreign = health -> isForeign(health) && !health.isLost();
        return known.stream().filter(foreign).count() > reachableIds().size();
    }

    /** Rejects runs of another cluster, which this replica's catalog would treat as orphans. */
    public void checkSameCluster(Claim claim) {
        if (!claim.cluster().equals(cluster.get())) {
            throw ErrorCode.UNAVAILABLE.because("A replica belongs to another cluster. Try again shortly.");
        }
    }

    public Peer self() {
        return self;
    }

    public ReplicaStatus ownStatus() {
        return ownStatus.get();
    }

    /** The other replicas that are not lost, in name order, starting after this replica's name and wrapping around. */
    public List<PeerHealth> reachable() {
        return answered().stream().filter(health -> !health.isLost()).toList();
    }

    /** The other replicas that have ever answered, one process each, in the order of {@link #reachable()}. */
    public List<PeerHealth> answered() {
        Map<String, PeerHealth> byReplica = new HashMap<>();
        for (PeerHealth health : known) {
            String replica = health.peer().replica();
            if (health.hasAnswered() && !isForeign(health) && !replica.equals(self.replica())) {
                byReplica.merge(replica, health, (older, newer) -> older.isResponsive() ? older : newer);
            }
        }
        return byReplica.values().stream()
                .sorted(Comparator.comparing(
                                (PeerHealth health) -> health.peer().name().compareTo(self.name()) < 0)
                        .thenComparing(health -> health.peer().name()))
                .toList();
    }

    /** The current wall-clock times of the replicas that have answered. */
    public List<Instant> times() {
        return answered().stream().map(PeerHealth::time).toList();
    }

    public Stream<PeerHealth> responsive() {
        return reachable().stream().filter(PeerHealth::isResponsive);
    }

    public Optional<PeerHealth> reachable(String replica) {
        return reachable().stream()
                .filter(health -> health.peer().replica().equals(replica))
                .findAny();
    }

    /** The ids of the replicas that are not lost, this one included. */
    public Set<String> reachableIds() {
        return selfAndReachable().map(Peer::replica).collect(Collectors.toSet());
    }

    /** Tells the others, through this replica's status, that it is leaving the cluster. */
    public void announceLeaving() {
        leaving = true;
    }

    public boolean isLeaving() {
        return leaving;
    }

    /** Those of the {@link #reachableIds} that are leaving the cluster. */
    public Set<String> leavingIds() {
        Stream<Peer> others =
                reachable().stream().filter(health -> health.status().leaving()).map(PeerHealth::peer);
        return Stream.concat(leaving ? Stream.of(self) : Stream.empty(), others)
                .map(Peer::replica)
                .collect(Collectors.toSet());
    }

    private Stream<Peer> selfAndReachable() {
        return Stream.concat(Stream.of(self), reachable().stream().map(PeerHealth::peer));
    }

    /** The ids of the other replicas that are not lost, with the members that have yet to answer. */
    public Set<String> presentIds() {
        return known.stream()
                .filter(health ->
                        (health.isMember() && !health.hasAnswered()) || !(health.isLost() || isForeign(health)))
                .map(health -> health.peer().replica())
                .filter(replica -> !replica.equals(self.replica()))
                .collect(Collectors.toSet());
    }

    public Optional<PeerHealth> byProcess(String process) {
        return known.stream()
                .filter(health -> health.peer().process().equals(process))
                .findAny();
    }

    /** The process that has sent a request. */
    public Peer caller(String process) {
        String detail = "The replicas do not all know each other yet. Try again shortly.";
        return byProcess(process)
                .orElseThrow(() -> ErrorCode.UNAVAILABLE.because(detail))
                .peer();
    }

    public boolean isLost(String process) {
        return !process.equals(self.process())
                && byProcess(process).map(PeerHealth::isLost).orElse(true);
    }

    /** A Jet job involves every member, and fails with any of them. */
    public boolean areAllMembersResponsive() {
        return known.stream().filter(PeerHealth::isMember).allMatch(PeerHealth::isResponsive);
    }

    /** Polls the responsive replicas now, and gives the answers that come within a second. */
    public List<ReplicaStatus> refresh() {
        return Futures.resultsWithin(
                MAX_REFRESH, responsive().map(health -> health.poll(client)).toList());
    }
}
