package dev.sortie.cluster;

import dev.sortie.cluster.consensus.Consensus;
import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Futures;
import dev.sortie.cluster.peer.PeerServer;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Lets a stopping replica finish its work for other replicas, so that none of their requests fails. */
record Drain(PeerMonitor peers, PeerServer server, BooleanSupplier runsTasks, Consensus consensus) {
    /** Long enough for peers to poll the {@code draining} flag, and for work already assigned here to arrive. */
    private static final Duration NOTICE = Duration.ofMillis(1500);

    private static final Duration CHECK_EVERY = Duration.ofMillis(50);

    /** A Jet job fails when any member leaves, so this also waits for the jobs that began before the demotion. */
    void run(HazelcastMember member, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        LockSupport.parkNanos(NOTICE.toNanos());
        await(deadline, CHECK_EVERY, () -> !runsTasks.getAsBoolean());
        member.demote();
        Set<UUID> begun = taskGroupsOfOthers();
        BooleanSupplier begunHaveEnded = () -> Collections.disjoint(begun, taskGroupsOfOthers());
        await(
                deadline,
                CHECK_EVERY,
                () -> !runsTasks.getAsBoolean() && !server.isStreaming() && begunHaveEnded.getAsBoolean());
        Set<String> successors = peers.responsive()
                .filter(peer -> !peer.status().draining())
                .map(peer -> peer.peer().replica())
                .collect(Collectors.toSet());
        Futures.waitUpTo(ClusterView.ELECTION, consensus.handOver(successors));
    }

    private Set<UUID> taskGroupsOfOthers() {
        return peers.refresh().stream()
                .flatMap(status -> status.taskGroups().stream())
                .collect(Collectors.toSet());
    }

    /** Tells whether the condition came to hold before {@code deadline}, a time of {@link System#nanoTime}. */
    static boolean await(long deadline, Duration checkEvery, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            LockSupport.parkNanos(checkEvery.toNanos());
        }
        return true;
    }
}
