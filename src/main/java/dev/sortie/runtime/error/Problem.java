package dev.sortie.runtime.error;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An error as the caller sees it. The detail may quote the caller's data, so it must never be logged.
 *
 * @param file the file in a store that the error concerns
 * @param line the input line, from 1
 * @param key the sort key concerned
 * @param part the part of a job concerned
 * @param limit the limit that was exceeded, in its own unit
 * @param fixes alternative sets of parameters that would fix the error. A {@code by} in a fix replaces only {@code key}.
 */
public record Problem(
        ErrorCode code,
        String detail,
        @Nullable String file,
        @Nullable Long line,
        @Nullable String key,
        @Nullable Integer part,
        @Nullable Long limit,
        List<Map<String, String>> fixes) {
    private static final int MAX_QUOTE_LENGTH = 60;

    /** Quotes a caller's text for a detail, truncating it and replacing control characters. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints()
                .limit(MAX_QUOTE_LENGTH)
                .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? '?' : c));
        boolean cut = text.codePointCount(0, text.length()) > MAX_QUOTE_LENGTH;
        return quoted.append(cut ? "...\"" : "\"").toString();
    }

    public ErrorKind kind() {
        return code.kind();
    }

    /** The detail, prefixed with the file and the line number if there are any. */
    public String sentence() {
        if (file != null) {
            return file + (line == null ? "" : ", line " + line) + ": " + detail;
        }
        return line == null ? detail : "Line " + line + ": " + detail;
    }
}
