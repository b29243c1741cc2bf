package dev.sortie.engine;

import dev.sortie.record.format.ContentType;
import java.io.InputStream;

/** An input to sort. {@code length} is its size in bytes as sent, before decompression, or -1 if unknown. */
public record Body(InputStream stream, long length, ContentType type) {
    /** A body with a media type (lower case, or empty) and no content type parameters. */
    public Body(InputStream stream, long length, String mediaType) {
        this(stream, length, ContentType.of(mediaType));
    }

    public Body withStream(InputStream wrapper) {
        return new Body(wrapper, length, type);
    }
}
