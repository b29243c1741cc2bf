package dev.sortie.runtime.error;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An error as the caller sees it. The detail may quote the caller's data, so it never goes into a log.
 *
 * @param line the input line, from 1
 * @param key the sort key concerned
 * @param part the part of a job concerned
 * @param limit the limit that was passed, in its own unit
 * @param fixes the alternatives that the detail advises, each as the parameters to set. A {@code by} among them is one key,
 *     which replaces the key concerned.
 */
public record Problem(
        ErrorCode code,
        String detail,
        @Nullable Long line,
        @Nullable String key,
        @Nullable Integer part,
        @Nullable Long limit,
        List<Map<String, String>> fixes) {
    private static final int MAX_QUOTE_LENGTH = 60;

    /** A caller's text, made fit to stand in a detail: in quotes, cut short, and with no control characters. */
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

    /** The detail, led by the line where there is one. */
    public String sentence() {
        return line == null ? detail : "Line " + line + ": " + detail;
    }
}
