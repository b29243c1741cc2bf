package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The one secret that replicas share, from which each purpose gets a key of its own. Thread-safe. */
public final class ClusterSecret {
    static final int MAC_LENGTH = 32;

    private static final String HMAC = "HmacSHA256";

    /** Slows the guessing of a weak secret by someone who has seen a challenge. */
    private static final int ITERATIONS = 100_000;

    private final byte[] masterKey;

    public ClusterSecret(String secret) {
        byte[] salt = "sortie cluster 1".getBytes(UTF_8);
        PBEKeySpec spec = new PBEKeySpec(secret.toCharArray(), salt, ITERATIONS, 8 * MAC_LENGTH);
        try {
            this.masterKey = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(spec)
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public byte[] keyFor(String purpose) {
        return mac(masterKey, purpose.getBytes(UTF_8));
    }

    /** Each part is preceded by its length, so that no two lists of parts are taken for the same. */
    static byte[] mac(byte[] key, byte[]... parts) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            for (byte[] part : parts) {
                mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, part.length));
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
