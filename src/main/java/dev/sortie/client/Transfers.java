package dev.sortie.client;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs uploads or downloads, a few at a time. */
final class Transfers {
    static final int MAX_PARALLEL = 4;

    private Transfers() {}

    /** Starts the transfers in list order. Throws the failure of the earliest in the list, and cancels the rest. */
    static void run(List<Callable<?>> transfers) throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(
                MAX_PARALLEL, Thread.ofPlatform().daemon().factory());
        try {
            for (Future<?> transfer : transfers.stream().map(threads::submit).toList()) {
                transfer.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }
}
