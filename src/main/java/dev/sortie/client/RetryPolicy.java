package dev.sortie.client;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** Counts the retries of one call, and sleeps between them. The boolean methods return whether to try again. */
final class RetryPolicy {
    private static final int MOST_BREAKS = 6;
    private static final int MOST_REFUSALS = 20;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private int breaks;
    private int refusals;
    private boolean stalled;

    /** A stall has already cost a full timeout, so it is retried only once. */
    boolean retryAfterStall() {
        boolean first = !stalled;
        stalled = true;
        return first;
    }

    boolean waitAfterBreak() throws InterruptedException {
        return breaks < MOST_BREAKS && pause(FIRST_PAUSE.multipliedBy(1L << breaks++));
    }

    /** Waits as long as {@code Retry-After} asks. If the header is missing or malformed, backs off as after a break. */
    boolean waitWhileBusy(String retryAfter) throws InterruptedException {
        try {
            Duration asked = retryAfter.matches("[0-9]{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from));
            return refusals++ < MOST_REFUSALS && asked.compareTo(LONGEST_PAUSE) <= 0 && pause(asked);
        } catch (DateTimeParseException unreadable) {
            return waitAfterBreak();
        }
    }

    /** Resets the counts, after a transfer has made progress. */
    void renew() {
        breaks = 0;
        refusals = 0;
        stalled = false;
    }

    private static boolean pause(Duration time) throws InterruptedException {
        Thread.sleep(time);
        return true;
    }
}
