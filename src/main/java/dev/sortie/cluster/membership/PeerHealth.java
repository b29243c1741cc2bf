package dev.sortie.cluster.membership;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the polls of one other process have shown. Times are those of {@link System#nanoTime}. Thread-safe.
 *
 * <p>It is <em>responsive</em> while it answers promptly, <em>steady</em> once it has done so for a while, and <em>lost</em>
 * when Hazelcast has given it up too, or it has been silent for {@code lost-after}. Work waits for a replica until it is lost,
 * but new work prefers steady ones, so that one that stutters is passed over.
 */
public final class PeerHealth {
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);
    private static final Duration PROMPT = Duration.ofMillis(1500);

    private final Peer peer;
    private final Duration lostAfter;
    private boolean member = true;
    private @Nullable ReplicaStatus status;
    private long statusAt;
    private @Nullable CompletableFuture<ReplicaStatus> poll;
    private long polledAt = System.nanoTime() - POLL_EVERY.toNanos();
    private @Nullable Long failingSince;
    private long steadyFrom = System.nanoTime();

    PeerHealth(Peer peer, Duration lostAfter) {
        this.peer = peer;
        this.lostAfter = lostAfter;
    }

    public Peer peer() {
        return peer;
    }

    /** The latest status. {@link PeerMonitor} lists a peer as reachable only once it has one. */
    public synchronized ReplicaStatus status() {
        return requireNonNull(status);
    }

    /** The peer's wall-clock time, extrapolated from its latest status. */
    public synchronized Instant time() {
        return status().time().plusNanos(System.nanoTime() - statusAt);
    }

    synchronized boolean hasAnswered() {
        return status != null;
    }

    public synchronized boolean isResponsive() {
        return status != null && failingSince == null && (poll == null || !hasPassed(PROMPT, polledAt));
    }

    public synchronized boolean isSteady() {
        return isResponsive() && System.nanoTime() - steadyFrom >= 0;
    }

    /** Whether the peer is steady and not draining, and so a good choice for new work. */
    public synchronized boolean isPreferred() {
        return isSteady() && !status().draining();
    }

    synchronized boolean isLost() {
        return (!member && !isResponsive()) || hasFailedFor(lostAfter);
    }

    synchronized boolean hasFailedFor(Duration duration) {
        return failingSince != null && hasPassed(duration, failingSince);
    }

    synchronized boolean isMember() {
        return member;
    }

    synchronized void setMember(boolean now) {
        member = now;
    }

    synchronized boolean isPollDue() {
        return poll == null && hasPassed(POLL_EVERY, polledAt);
    }

    /** Starts a poll, unless one is under way. The future completes once its outcome has been noted. */
    synchronized CompletableFuture<ReplicaStatus> poll(PeerClient client) {
        if (poll != null) {
            return poll;
        }
        polledAt = System.nanoTime();
        poll = client.callAsync(peer, ReplicaStatus.ENDPOINT, true, PeerClient.Wait.BRIEFLY)
                .whenCompleteAsync((answer, _) -> note(answer), Thread::startVirtualThread);
        return poll;
    }

    private synchronized void note(@Nullable ReplicaStatus answer) {
        long now = System.nanoTime();
        // The first poll includes a handshake in cold code, so its delay does not count against the peer.
        if (status != null && (answer == null || hasPassed(PROMPT, polledAt))) {
            steadyFrom = now + lostAfter.toNanos();
        }
        if (answer != null) {
            status = answer;
            statusAt = now;
            failingSince = null;
        } else if (failingSince == null) {
            failingSince = now;
        }
        poll = null;
    }

    private static boolean hasPassed(Duration duration, long since) {
        return System.nanoTime() - since >= duration.toNanos();
    }
}
