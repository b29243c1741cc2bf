package dev.sortie.engine;

import dev.sortie.record.format.ContentType;
import java.io.InputStream;

/**
 * An input to sort.
 *
 * @param length its bytes as they are sent, or -1 if that is not known
 */
public record Body(InputStream stream, long length, ContentType type) {
    /** A body of which only the media type is declared: in lower case, or empty. */
    public Body(InputStream stream, long length, String mediaType) {
        this(stream, length, ContentType.of(mediaType));
    }

    public Body withStream(InputStream wrapper) {
        return new Body(wrapper, length, type);
    }
}
