package dev.sortie.cluster;

import dev.sortie.cluster.consensus.Consensus;
import dev.sortie.cluster.membership.MajorityClock;
import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.membership.ReplicaRoster;
import dev.sortie.cluster.membership.ReplicaStatus;
import dev.sortie.cluster.repair.RunRepairer;
import dev.sortie.job.catalog.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cluster's health as this replica sees it. Only {@link #status} calls peers, so metrics never block. */
public final class ClusterView {
    /** An election takes less than this, and does not count as the loss of the majority. */
    static final Duration ELECTION = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(ClusterView.class);
    private static final long TOLERATED_SKEW_SECONDS = 30;

    private final PeerMonitor peers;
    private final Consensus consensus;
    private final ReplicaRoster roster;
    private final MajorityClock clock;
    private final RunRepairer repairer;
    private final AtomicBoolean lossReported = new AtomicBoolean();
    private final AtomicBoolean skewReported = new AtomicBoolean();

    ClusterView(
            PeerMonitor peers, Consensus consensus, ReplicaRoster roster, MajorityClock clock, RunRepairer repairer) {
        this.peers = peers;
        this.consensus = consensus;
        this.roster = roster;
        this.clock = clock;
        this.repairer = repairer;
    }

    /** Waits for up to a second for the other replicas. */
    public ClusterStatus status() {
        Set<String> answered = peers.refresh().stream().map(ReplicaStatus::name).collect(Collectors.toSet());
        List<ClusterStatus.Replica> replicas = new ArrayList<>();
        replicas.add(ClusterStatus.Replica.of(peers.ownStatus(), clockSkewSeconds()));
        List<String> unresponsive = new ArrayList<>();
        for (PeerHealth peer : peers.reachable()) {
            if (peer.isResponsive() && answered.contains(peer.peer().name())) {
                replicas.add(ClusterStatus.Replica.of(peer.status(), clock.skewSeconds(peer.time())));
            } else {
                unresponsive.add(peer.peer().name());
            }
        }
        replicas.sort(Comparator.comparing(ClusterStatus.Replica::name));
        unresponsive.sort(Comparator.naturalOrder());
        List<String> missing =
                roster.missing().stream().map(Registration::name).sorted().toList();
        return new ClusterStatus(replicas, unresponsive, missing, hasMajority(), runsShortOfCopies());
    }

    public boolean hasMajority() {
        Duration leaderless = consensus.leaderless();
        return leaderless.isZero() || (consensus.hasJoined() && leaderless.compareTo(ELECTION) < 0);
    }

    public boolean isLeader() {
        return consensus.isLeader();
    }

    /** How many replicas are not lost, this one included. */
    public int reachable() {
        return peers.reachableIds().size();
    }

    public long runsShortOfCopies() {
        return repairer.runsShortOfCopies();
    }

    public long clockSkewSeconds() {
        return clock.skewSeconds(peers.ownStatus().time());
    }

    /** Logs once each time that the majority goes or comes back, or this replica's clock goes wrong. */
    void reportChanges() {
        boolean lost = consensus.hasJoined() && !hasMajority();
        boolean wasLost = lossReported.getAndSet(lost);
        if (lost && !wasLost) {
            LOG.warn("This replica reaches no majority of the voters, and refuses calls on jobs");
        } else if (wasLost && !lost) {
            LOG.info("This replica is with the majority again");
        }
        long skew = clockSkewSeconds();
        boolean skewed = Math.abs(skew) > TOLERATED_SKEW_SECONDS;
        if (!skewReported.getAndSet(skewed) && skewed) {
            LOG.warn("This replica's clock is {} s off the time that most agree on, which jobs expire by", skew);
        }
    }
}
