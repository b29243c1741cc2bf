package dev.sortie.cluster.peer;

import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** How a connection to the peer port is authenticated and, by default, encrypted. Thread-safe. */
public final class PeerSecurity {
    private final Challenge challenge;
    private final @Nullable PeerTls tls;

    public PeerSecurity(ClusterSecret secret, boolean encrypt) {
        this.challenge = new Challenge(secret, encrypt ? "peer port" : "peer port without TLS");
        this.tls = encrypt ? new PeerTls(secret) : null;
    }

    /** A connection whose other end knows the secret. */
    record Secured(Socket socket, MessageSigner signer) {}

    Secured accept(BatchingSocket plain) throws IOException {
        return secure(plain, challenge.accept(plain), false);
    }

    Secured connect(BatchingSocket plain) throws IOException {
        return secure(plain, challenge.connect(plain), true);
    }

    private Secured secure(BatchingSocket plain, byte[] sessionKey, boolean asClient) throws IOException {
        return new Secured(tls == null ? plain : tls.secure(plain, asClient), new MessageSigner(sessionKey));
    }
}
