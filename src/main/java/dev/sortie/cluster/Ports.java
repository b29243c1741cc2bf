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
import dev.sortie.job.PeriodicTask;
import dev.sortie.runtime.error.FatalHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A replica's two ports, and its membership. A lone replica has none of this. */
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

    /** Joins the members, and then opens the peer port, unless this process is a clone of one of them. */
    void open(PeerMonitor peers, PeerServer server, HazelcastMember.Runner runner, FatalHandler fatal)
            throws IOException {
        HazelcastMember joined = new HazelcastMember(settings, secret, peers.self(), runner, fatal);
        member = joined;
        // The log must know of the members before it starts, or an empty replica might found a cluster beside theirs.
        peers.update(joined.members());
        monitoring.start("membership", MONITOR_EVERY, () -> {
            peers.update(joined.members());
            // The first asking has Hazelcast assign its partitions.
            takesTasks = takesTasks || joined.workers().contains(peers.self().process());
        });
        // An older twin that answers is the original. One that does not is a last process, and will be given up.
        for (Peer twin = olderTwin(peers.self()); twin != null; twin = olderTwin(peers.self())) {
            PeerHealth health = peers.byProcess(twin.process());
            if (health != null && health.isResponsive()) {
                fatal.exit(
                        "The replica " + twin.name()
                                + " has the same identity, so one of the data directories is a copy of"
                                + " the other. Start this replica on an empty one.",
                        null);
            }
            LockSupport.parkNanos(MONITOR_EVERY.toNanos());
        }
        server.start(settings.peerAddress(), security, fatal);
    }

    private @Nullable Peer olderTwin(Peer self) {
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
