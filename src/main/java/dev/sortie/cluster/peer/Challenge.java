package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * Proves to each end of a new connection that the other knows the secret. Both ports begin with it. Thread-safe.
 *
 * <pre>
 * server:  nonce S
 * client:  nonce C, HMAC(key, "client", S, C)
 * server:  HMAC(key, "server", S, C)
 * </pre>
 *
 * <p>A stranger gets sixteen random bytes, and the 48 that it sends are only compared.
 */
public final class Challenge {
    private static final int NONCE_LENGTH = 16;
    private static final int TIMEOUT_MILLIS = 5000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    /** An answer for one purpose is wrong for every other. */
    public Challenge(ClusterSecret secret, String purpose) {
        this.key = secret.keyFor(purpose);
    }

    /** The server's side. It gives a key that belongs to this connection alone. */
    public byte[] accept(Socket socket) throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
        byte[] server = nonce();
        socket.getOutputStream().write(server);
        byte[] client = read(socket, NONCE_LENGTH);
        expect(socket, proof("client", server, client));
        socket.getOutputStream().write(proof("server", server, client));
        socket.setSoTimeout(0);
        return proof("session", server, client);
    }

    /** The client's side. It gives the same key. */
    public byte[] connect(Socket socket) throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
        byte[] server = read(socket, NONCE_LENGTH);
        byte[] client = nonce();
        socket.getOutputStream()
                .write(ByteBuffer.allocate(NONCE_LENGTH + ClusterSecret.MAC_LENGTH)
                        .put(client)
                        .put(proof("client", server, client))
                        .array());
        expect(socket, proof("server", server, client));
        socket.setSoTimeout(0);
        return proof("session", server, client);
    }

    private byte[] proof(String role, byte[] server, byte[] client) {
        return ClusterSecret.mac(key, role.getBytes(UTF_8), server, client);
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
