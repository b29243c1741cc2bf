package dev.sortie.runtime.thread;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A span's identity, which is all that other threads and replicas need to add spans below it. */
public record TraceParent(String traceId, String spanId, boolean sampled) {
    private static final Pattern HEADER = Pattern.compile("00-([0-9a-f]{32})-([0-9a-f]{16})-0([01])");

    /** The inverse of {@link #toString}. Returns null for any other text. */
    public static @Nullable TraceParent parse(@Nullable String text) {
        Matcher parts = HEADER.matcher(Objects.requireNonNullElse(text, ""));
        return parts.matches()
                ? new TraceParent(parts.group(1), parts.group(2), parts.group(3).equals("1"))
                : null;
    }

    public boolean isInSameTrace(@Nullable TraceParent other) {
        return other != null && traceId.equals(other.traceId);
    }

    /** In the form of W3C's {@code traceparent} header. */
    @Override
    public String toString() {
        return "00-" + traceId + "-" + spanId + (sampled ? "-01" : "-00");
    }
}
