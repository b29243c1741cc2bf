package dev.sortie.job;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Exponential backoff for each key: two seconds after the first failure, doubling up to a minute. Thread-safe. */
public final class Backoff<K> {
    private static final Duration FIRST = Duration.ofSeconds(2);
    private static final Duration MAX = Duration.ofMinutes(1);

    private final Map<K, Pause> pauses = new ConcurrentHashMap<>();
    private volatile int purgeAt;

    private record Pause(long start, long nanos) {
        boolean hasLasted(long times) {
            return System.nanoTime() - start >= times * nanos;
        }
    }

    public boolean isDue(K work) {
        Pause pause = pauses.get(work);
        return pause == null || pause.hasLasted(1);
    }

    public void failed(K work) {
        if (pauses.size() >= purgeAt) {
            // A key with no failure for ten times its pause has succeeded, or is gone.
            pauses.values().removeIf(pause -> pause.hasLasted(10));
            purgeAt = 2 * pauses.size() + 1;
        }
        long now = System.nanoTime();
        Pause first = new Pause(now, FIRST.toNanos());
        pauses.merge(work, first, (last, _) -> new Pause(now, Math.min(2 * last.nanos(), MAX.toNanos())));
    }
}
