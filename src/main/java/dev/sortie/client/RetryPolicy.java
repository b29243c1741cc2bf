package dev.sortie.client;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** Counts the retries of one call, and sleeps between them. The boolean methods return whether to try again. */
final class RetryPolicy {
    private static final int MAX_BROKEN_CONNECTIONS = 6;
    private static final int MAX_BUSY_RESPONSES = 20;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(5);

    private int breaks;
    private int busyResponses;
    private boolean stalled;

    /** A stall has already cost a full timeout, so it is retried only once. */
    boolean retryAfterStall() {
        boolean first = !stalled;
        stalled = true;
        return first;
    }

    boolean waitAfterBreak() throws InterruptedException {
        return breaks < MAX_BROKEN_CONNECTIONS && pause(FIRST_PAUSE.multipliedBy(1L << breaks++));
    }

    /** Waits as long as {@code Retry-After} asks. If the header is missing or malformed, backs off as after a break. */
    boolean waitWhileBusy(String retryAfter) throws InterruptedException {
        try {
            Duration asked = retryAfter.matches("[0-9]{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from));
            return busyResponses++ < MAX_BUSY_RESPONSES && asked.compareTo(MAX_PAUSE) <= 0 && pause(asked);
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
