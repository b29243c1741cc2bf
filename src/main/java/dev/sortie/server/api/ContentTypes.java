package dev.sortie.server.api;

import dev.sortie.record.format.Charsets;
import dev.sortie.record.format.ContentType;
import dev.sortie.record.format.Dialect;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.io.StringReader;
import java.util.Locale;
import java.util.Set;
import org.apache.tomcat.util.http.parser.MediaType;
import org.jspecify.annotations.Nullable;

/** The {@code Content-Type} of an upload and of a result. */
final class ContentTypes {
    /** What {@code file --mime} says where it cannot tell. */
    private static final Set<String> NO_CHARSETS = Set.of("binary", "unknown-8bit");

    private ContentTypes() {}

    /** Spring's parser would throw for a charset that Java does not know, so this is Tomcat's. A malformed type says nothing. */
    static ContentType parse(@Nullable String header) throws IOException {
        MediaType type = header == null ? null : MediaType.parseMediaType(new StringReader(header));
        if (type == null) {
            return ContentType.NONE;
        }
        if (type.getType().equalsIgnoreCase("multipart")) {
            throw ErrorCode.UNSUPPORTED_BODY.because(
                    "Send the file itself as the body, as curl -T does, not as a form.");
        }
        String charset = type.getCharset();
        return new ContentType(
                (type.getType() + "/" + type.getSubtype()).toLowerCase(Locale.ROOT),
                charset == null || NO_CHARSETS.contains(charset)
                        ? null
                        : Charsets.named(charset, ErrorCode.UNSUPPORTED_BODY),
                hasHeader(type.getParameterValue("header")));
    }

    /** The type of a result. */
    static String of(Dialect dialect) {
        return dialect.format().mediaType()
                + (dialect.charset() == null
                        ? ""
                        : ";charset=" + dialect.charset().name());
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
