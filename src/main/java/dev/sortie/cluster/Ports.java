package dev.sortie.cluster;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.membership.ClusterSettings;
import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.ClusterSecret;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerSecurity;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.runtime.error.FatalHandler;
import dev.sortie.runtime.thread.PeriodicTask;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The Hazelcast member port and the peer port of a replica. A lone replica opens neither. */
final class Ports {
    private static final Duration MONITOR_EVERY = Duration.ofMillis(250);

    private final ClusterSettings settings;
    private final ClusterSecret secret;
    private final PeerSecurity security;
    private final PeriodicTask monitoring = new PeriodicTask();
    private volatile @Nullable HazelcastMember member;
    private volatile boolean takesTasks;

    Ports(ClusterSettings settings) {
        this.settings = settings;
        this.secret = new ClusterSecret(settings.secret());
        this.security = new PeerSecurity(secret, settings.encrypt());
    }

    PeerSecurity security() {
        return security;
    }

    HazelcastMember member() {
        return requireNonNull(member);
    }

    /** Whether Jet has begun to include this member in its jobs. */
    boolean takesTasks() {
        return takesTasks;
    }

    /** Joins Hazelcast and opens the peer port. Exits if another live process has this replica's id. */
    void open(PeerMonitor peers, PeerServer server, HazelcastMember.Runners runners, FatalHandler fatal)
            throws IOException {
        HazelcastMember joined = new HazelcastMember(settings, secret, peers.self(), runners, fatal);
        member = joined;
        // Consensus must see the members before it starts, or an empty replica might found a second cluster.
        peers.update(joined.members());
        monitoring.start("membership", MONITOR_EVERY, () -> {
            peers.update(joined.members());
            // The first call of workers() makes Hazelcast assign its partitions.
            takesTasks = takesTasks || joined.workers().contains(peers.self().process());
        });
        // An older member with our id is either live (we are a clone) or our dead predecessor, which times out.
        for (Peer duplicate; (duplicate = olderDuplicate(peers.self())) != null; ) {
            if (peers.byProcess(duplicate.process())
                    .filter(PeerHealth::isResponsive)
                    .isPresent()) {
                String reason = " has the same identity, so one of the data directories is a copy of the other.";
                fatal.exit("The replica " + duplicate.name() + reason + " Start this replica on an empty one.", null);
            }
            LockSupport.parkNanos(MONITOR_EVERY.toNanos());
        }
        server.start(settings.peerAddress(), security, fatal);
    }

    private @Nullable Peer olderDuplicate(Peer self) {
        return member().members().stream()
                .filter(peer -> peer.replica().equals(self.replica()))
                .findFirst()
                .filter(peer -> !peer.process().equals(self.process()))
                .orElse(null);
    }

    void close() {
        monitoring.close();
        member().leave();
    }
}
