package dev.sortie.client;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Counts the retries of one call, and sleeps between them. The boolean methods return whether to try again. */
final class RetryPolicy {
    private static final int MAX_BROKEN_CONNECTIONS = 6;
    private static final int MAX_BUSY_RESPONSES = 20;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(5);

    /** While a service restarts, a longer pause would only delay the answer. */
    private static final Duration MAX_PATIENT_PAUSE = Duration.ofSeconds(2);

    private final @Nullable Duration patience;
    private final long start = System.nanoTime();
    private int breaks;
    private int busyResponses;
    private boolean stalled;

    RetryPolicy() {
        this(null);
    }

    /** With a {@code patience}, the retries are limited by that time rather than by their number. */
    RetryPolicy(@Nullable Duration patience) {
        this.patience = patience;
    }

    private boolean mayRetry(boolean byCount) {
        return patience == null ? byCount : System.nanoTime() - start < patience.toNanos();
    }

    /** A stall has already cost a full timeout, so it is retried only once. */
    boolean retryAfterStall() {
        boolean first = !stalled;
        stalled = true;
        return mayRetry(first);
    }

    boolean waitAfterBreak() throws InterruptedException {
        Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(breaks, MAX_BROKEN_CONNECTIONS));
        boolean capped = patience != null && doubled.compareTo(MAX_PATIENT_PAUSE) > 0;
        return mayRetry(breaks++ < MAX_BROKEN_CONNECTIONS) && pause(capped ? MAX_PATIENT_PAUSE : doubled);
    }

    /** Waits as long as {@code Retry-After} asks. If the header is missing or malformed, backs off as after a break. */
    boolean waitWhileBusy(String retryAfter) throws InterruptedException {
        try {
            Duration asked = retryAfter.matches("[0-9]{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from));
            return mayRetry(busyResponses++ < MAX_BUSY_RESPONSES) && asked.compareTo(MAX_PAUSE) <= 0 && pause(asked);
        } catch (DateTimeParseException unreadable) {
            return waitAfterBreak();
        }
    }

    /** Resets the counts, after a transfer has made progress. */
    void reset() {
        breaks = 0;
        busyResponses = 0;
        stalled = false;
    }

    private static boolean pause(Duration time) throws InterruptedException {
        Thread.sleep(time);
        return true;
    }
}
