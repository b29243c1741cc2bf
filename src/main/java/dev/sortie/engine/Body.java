package dev.sortie.engine;

import dev.sortie.record.format.ContentType;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * An input to sort.
 *
 * @param length its size in bytes as sent, before decompression, or -1 if unknown
 * @param digest the sender's digest of those bytes, if any. The stream then throws at its end unless they match it.
 */
public record Body(
        InputStream stream,
        long length,
        ContentType type,
        @Nullable String digest) {
    public Body(InputStream stream, long length, ContentType type) {
        this(stream, length, type, null);
    }

    /** A body with a media type (lower case, or empty) and no content type parameters. */
    public Body(InputStream stream, long length, String mediaType) {
        this(stream, length, ContentType.of(mediaType));
    }

    public Body withStream(InputStream wrapper) {
        return new Body(wrapper, length, type, digest);
    }
}
