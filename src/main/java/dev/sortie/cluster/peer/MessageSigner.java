package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/**
 * Signs the messages of one connection. Both ends count every message and sign the count, so none can be replayed,
 * dropped or moved to another connection. No clock is involved.
 */
final class MessageSigner {
    private final byte[] key;
    private long count;

    MessageSigner(byte[] key) {
        this.key = key;
    }

    /** The context says what the message is for. */
    byte[] sign(String context, byte[] message) {
        return ClusterSecret.mac(key, (count++ + " " + context).getBytes(UTF_8), message);
    }

    boolean verify(String context, byte[] message, byte[] signature) {
        return MessageDigest.isEqual(sign(context, message), signature);
    }
}
