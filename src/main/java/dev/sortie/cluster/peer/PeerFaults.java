package dev.sortie.cluster.peer;

import dev.sortie.job.Backoff;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.io.EOFException;
import java.net.ConnectException;
import java.net.SocketException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.TruncatedChunkException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a peer that is gone ({@code REPLICA_LOST}) from any other failure of a call ({@code UNAVAILABLE}), and logs the
 * latter. Both codes have the kind {@code UNAVAILABLE}, so failover and retries treat them alike. Thread-safe.
 */
final class PeerFaults {
    private static final Logger LOG = LoggerFactory.getLogger(PeerFaults.class);

    private final Set<Peer> everConnected = ConcurrentHashMap.newKeySet();
    private final Backoff<String> warnings = new Backoff<>();

    void connected(Peer peer) {
        everConnected.add(peer);
    }

    /** A process that has ended closes its established connections, and refuses new ones on a port that once worked. */
    boolean meansGone(Peer peer, boolean established, Exception cause) {
        if (!established) {
            return cause instanceof ConnectException && everConnected.contains(peer);
        }
        return cause instanceof EOFException
                || cause instanceof SocketException
                || cause instanceof NoHttpResponseException
                || cause instanceof ConnectionClosedException
                || cause instanceof TruncatedChunkException;
    }

    /** Logs a warning, backing off to one a minute for each peer, endpoint and cause, and returns the error to throw. */
    synchronized ProblemException report(Peer peer, String path, Exception cause) {
        // The messages of Jackson and HttpCore may quote what they could not parse, which may be users' data.
        String type = cause.getClass().getName();
        String reason = type.startsWith("java") ? cause.toString() : type;
        String warning = "The call " + path + " to the replica " + peer.name() + " failed: " + reason;
        if (warnings.isDue(warning)) {
            warnings.failed(warning);
            LOG.warn("{}", warning);
        }
        return ErrorCode.UNAVAILABLE.because(
                "A call between replicas failed. The log has the cause. Try again shortly.");
    }
}
