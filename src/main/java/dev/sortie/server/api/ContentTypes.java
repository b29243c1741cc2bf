package dev.sortie.server.api;

import dev.sortie.record.format.Charsets;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Dialect;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import org.apache.tomcat.util.http.parser.MediaType;
import org.jspecify.annotations.Nullable;

/** The {@code Content-Type} of an upload and of a result. */
final class ContentTypes {
    /** The charsets that {@code file --mime} reports when it cannot tell. They are ignored. */
    private static final Set<String> NO_CHARSETS = Set.of("binary", "unknown-8bit");

    private ContentTypes() {}

    /** Ignores a malformed header. Uses Tomcat's parser, because Spring's throws for a charset unknown to Java. */
    static ContentType parse(@Nullable String header) throws IOException {
        MediaType type = header == null ? null : MediaType.parseMediaType(new StringReader(header));
        if (type == null) {
            return ContentType.NONE;
        }
        if (type.getType().equalsIgnoreCase("multipart")) {
            throw ErrorCode.UNSUPPORTED_BODY.because(
                    "Send the file itself as the body, as curl -T does, not as a form.");
        }
        String name = type.getCharset();
        Charset charset =
                name == null || NO_CHARSETS.contains(name) ? null : Charsets.named(name, ErrorCode.UNSUPPORTED_BODY);
        String mediaType = (type.getType() + "/" + type.getSubtype()).toLowerCase(Locale.ROOT);
        return new ContentType(mediaType, charset, hasHeader(type.getParameterValue("header")));
    }

    static String of(Dialect dialect) {
        Charset charset = dialect.charset();
        return dialect.format().mediaType() + (charset == null ? "" : ";charset=" + charset.name());
    }

    private static @Nullable Boolean hasHeader(@Nullable String parameter) {
        return parameter == null
                ? null
                : switch (parameter.replace("\"", "").toLowerCase(Locale.ROOT)) {
                    case "present" -> true;
                    case "absent" -> false;
                    default ->
                        throw ErrorCode.UNSUPPORTED_BODY.because(
                                "In Content-Type, header=" + Problem.quote(parameter) + " is not present or absent.");
                };
    }
}
