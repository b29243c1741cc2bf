package dev.sortie.job.request;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Computes the digest of the bytes that pass. A digest is written as {@code sha-256=BASE64}, without padding. */
public final class DigestStream extends BulkInputStream {
    private final InputStream source;
    private final String algorithm;
    private final MessageDigest state;
    private final @Nullable String expected;
    private @Nullable String digest;

    private DigestStream(InputStream source, String algorithm, @Nullable String expected) {
        this.source = source;
        this.algorithm = algorithm;
        this.state = DigestUtils.getDigest(algorithm.toUpperCase(Locale.ROOT));
        this.expected = expected;
    }

    public static DigestStream sha256(InputStream source) {
        return new DigestStream(source, "sha-256", null);
    }

    /** A stream that throws in place of ending, unless the source has the {@code expected} digest. */
    public static DigestStream checking(InputStream source, String expected) {
        return new DigestStream(source, expected.substring(0, expected.indexOf('=')), expected);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        int count = digest != null ? -1 : source.read(bytes, from, length);
        if (count >= 0) {
            state.update(bytes, from, count);
            return count;
        }
        if (digest == null) {
            digest = algorithm + "=" + Base64.getEncoder().withoutPadding().encodeToString(state.digest());
        }
        if (expected != null && !expected.equals(digest)) {
            throw ErrorCode.DIGEST_MISMATCH.because("The body does not match its Content-Digest. Send it again.");
        }
        return count;
    }

    /** Reads whatever is left, and returns the digest of the whole. */
    public String finish() throws IOException {
        transferTo(OutputStream.nullOutputStream());
        return requireNonNull(digest);
    }
}
