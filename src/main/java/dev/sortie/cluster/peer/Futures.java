package dev.sortie.cluster.peer;

import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Waiting for work on other replicas. */
public final class Futures {
    private Futures() {}

    /** Waits for a result, and throws its problem. */
    public static <A> A await(CompletableFuture<A> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : e;
        }
    }

    /** The results that these give within a time. The others go on, unheard. */
    public static <A> List<A> resultsWithin(Duration longest, List<CompletableFuture<A>> futures) {
        waitUpTo(longest, CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)));
        return futures.stream()
                .filter(future -> future.state() == Future.State.SUCCESS)
                .map(CompletableFuture::resultNow)
                .toList();
    }

    /** Returns when the future is done, in whatever way, or the time is up. */
    public static void waitUpTo(Duration longest, CompletableFuture<?> future) {
        future.handle((_, _) -> true)
                .completeOnTimeout(false, longest.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
