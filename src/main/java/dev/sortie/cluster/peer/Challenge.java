package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.apache.hc.core5.io.Closer;

/**
 * Mutual proof that both ends of a new connection know the secret. Both ports begin with it. Thread-safe.
 *
 * <pre>
 * server:  nonce S
 * client:  nonce C, HMAC(key, "client", S, C, the server's address)
 * server:  HMAC(key, "server", S, C, the server's address)
 * </pre>
 *
 * <p>An unauthenticated client receives 16 random bytes, and the 48 that it sends are never parsed. The HMAC covers the
 * address, so that a listener on a stopped replica's port cannot relay a proof to another replica.
 */
public final class Challenge {
    /** The limit on pending challenges. One more closes the oldest, so idle clients cannot lock a replica out. */
    public static final int MAX_UNAUTHENTICATED = 64;

    private static final int NONCE_LENGTH = 16;
    private static final int TIMEOUT_MILLIS = 5000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;
    private final Deque<Socket> unauthenticated = new ConcurrentLinkedDeque<>();

    /** Each {@code purpose} has its own key, so a proof for one port is invalid on the other. */
    public Challenge(ClusterSecret secret, String purpose) {
        this.key = secret.keyFor(purpose);
    }

    /** Runs the server's side, and returns the session key of this connection. */
    public byte[] accept(Socket socket) throws IOException {
        unauthenticated.addLast(socket);
        if (unauthenticated.size() > MAX_UNAUTHENTICATED) {
            Closer.closeQuietly(unauthenticated.pollFirst());
        }
        try {
            socket.setSoTimeout(TIMEOUT_MILLIS);
            byte[] server = nonce();
            socket.getOutputStream().write(server);
            Function<String, byte[]> proof =
                    proofs(server, read(socket, NONCE_LENGTH), socket.getLocalAddress(), socket.getLocalPort());
            expect(socket, proof.apply("client"));
            socket.getOutputStream().write(proof.apply("server"));
            socket.setSoTimeout(0);
            return proof.apply("session");
        } finally {
            unauthenticated.remove(socket);
        }
    }

    /** Runs the client's side, and returns the same session key. */
    public byte[] connect(Socket socket) throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
        byte[] client = nonce();
        Function<String, byte[]> proof =
                proofs(read(socket, NONCE_LENGTH), client, socket.getInetAddress(), socket.getPort());
        ByteBuffer answer = ByteBuffer.allocate(NONCE_LENGTH + ClusterSecret.MAC_LENGTH);
        socket.getOutputStream()
                .write(answer.put(client).put(proof.apply("client")).array());
        expect(socket, proof.apply("server"));
        socket.setSoTimeout(0);
        return proof.apply("session");
    }

    /** Maps a label ("client", "server" or "session") to this connection's HMAC for it. The last is the session key. */
    private Function<String, byte[]> proofs(byte[] serverNonce, byte[] clientNonce, InetAddress host, int port) {
        return role -> ClusterSecret.mac(
                key, (role + " " + port).getBytes(UTF_8), serverNonce, clientNonce, host.getAddress());
    }

    private static byte[] nonce() {
        byte[] nonce = new byte[NONCE_LENGTH];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    private static void expect(Socket socket, byte[] proof) throws IOException {
        if (!MessageDigest.isEqual(proof, read(socket, proof.length))) {
            throw new IOException("The other end does not know the cluster's secret");
        }
    }

    private static byte[] read(Socket socket, int length) throws IOException {
        byte[] bytes = socket.getInputStream().readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("The other end broke the challenge off. Its secret or cluster.encrypt may differ.");
        }
        return bytes;
    }
}
