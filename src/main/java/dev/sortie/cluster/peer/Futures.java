package dev.sortie.cluster.peer;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Waiting for work on other replicas. */
public final class Futures {
    private Futures() {}

    /** The successful results that arrive within {@code timeout}. The other futures are not cancelled. */
    public static <A> List<A> resultsWithin(Duration timeout, List<CompletableFuture<A>> futures) {
        waitUpTo(timeout, CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)));
        return futures.stream()
                .filter(future -> future.state() == Future.State.SUCCESS)
                .map(CompletableFuture::resultNow)
                .toList();
    }

    /** Returns when the future is done, in whatever way, or the time is up. */
    public static void waitUpTo(Duration timeout, CompletableFuture<?> future) {
        future.handle((_, _) -> true)
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
