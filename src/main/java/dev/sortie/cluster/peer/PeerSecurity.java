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

    Secured accept(Socket plain) throws IOException {
        return secure(plain, challenge.accept(plain), false);
    }

    Secured connect(Socket plain) throws IOException {
        return secure(plain, challenge.connect(plain), true);
    }

    private Secured secure(Socket plain, byte[] sessionKey, boolean asClient) throws IOException {
        return new Secured(tls == null ? plain : tls.secure(plain, asClient), new MessageSigner(sessionKey));
    }
}
