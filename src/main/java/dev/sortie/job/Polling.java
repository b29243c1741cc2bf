package dev.sortie.job;

import dev.sortie.problem.Category;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a state that another thread or replica brings about. */
public final class Polling {
    private static final Duration PAUSE = Duration.ofMillis(10);

    private Polling() {}

    /** Looks until the state is as wanted or the time is up, and gives what it saw last. */
    public static <T> T until(Duration longest, Supplier<T> look, Predicate<T> wanted) {
        long start = System.nanoTime();
        T seen = look.get();
        while (!wanted.test(seen) && System.nanoTime() - start < longest.toNanos()) {
            LockSupport.parkNanos(PAUSE.toNanos());
            if (Thread.currentThread().isInterrupted()) {
                throw Category.UNAVAILABLE.because("The service is stopping. Try again shortly.");
            }
            seen = look.get();
        }
        return seen;
    }
}
