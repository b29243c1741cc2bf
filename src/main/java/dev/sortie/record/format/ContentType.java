package dev.sortie.record.format;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * The parsed {@code Content-Type} of an input. The request's own parameters take precedence.
 *
 * @param mediaType in lower case, without parameters; empty if there is none
 * @param header the {@code header} parameter of RFC 4180
 */
public record ContentType(
        String mediaType,
        @Nullable Charset charset,
        @Nullable Boolean header) {
    public static final ContentType NONE = of("");

    public static ContentType of(String mediaType) {
        return new ContentType(mediaType, null, null);
    }
}
