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
 * Proves to each end of a new connection that the other knows the secret. Both ports begin with it. Thread-safe.
 *
 * <pre>
 * server:  nonce S
 * client:  nonce C, HMAC(key, "client", S, C, the server's address)
 * server:  HMAC(key, "server", S, C, the server's address)
 * </pre>
 *
 * <p>A stranger gets sixteen random bytes, and the 48 that it sends are only compared. The address keeps one that
 * listens in a stopped replica's place from passing a proof on to another.
 */
public final class Challenge {
    /** So many may be waited for at once. One more ends the oldest, so that idle strangers cannot keep a replica out. */
    public static final int MOST_UNPROVEN = 64;

    private static final int NONCE_LENGTH = 16;
    private static final int TIMEOUT_MILLIS = 5000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;
    private final Deque<Socket> unproven = new ConcurrentLinkedDeque<>();

    /** An answer for one purpose is wrong for every other. */
    public Challenge(ClusterSecret secret, String purpose) {
        this.key = secret.keyFor(purpose);
    }

    /** The server's side. It gives a key that belongs to this connection alone. */
    public byte[] accept(Socket socket) throws IOException {
        unproven.addLast(socket);
        if (unproven.size() > MOST_UNPROVEN) {
            Closer.closeQuietly(unproven.pollFirst());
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
            unproven.remove(socket);
        }
    }

    /** The client's side. It gives the same key. */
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

    /** The proofs of one connection, by their role. */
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
