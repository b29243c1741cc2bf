package dev.sortie.cluster.consensus;

import dev.sortie.runtime.error.FatalHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An event loop on a real thread. A task that throws leaves the state unknown, so the process exits. */
public final class ThreadEventLoop implements EventLoop, AutoCloseable {
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("sortie-raft").daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());
    private final long origin = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
    private final FatalHandler fatal;

    public ThreadEventLoop(FatalHandler fatal) {
        this.fatal = fatal;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public void execute(Runnable task) {
        schedule(task, 0);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
    public void schedule(Runnable task, long delayMillis) {
        thread.schedule(() -> runGuarded(task), delayMillis, TimeUnit.MILLISECONDS);
    }

    private void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            fatal.exit("The catalog has failed", e);
        }
    }

    @Override
    public long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin);
    }

    @Override
    public void runInBackground(Runnable task) {
        Thread.ofPlatform().name("sortie-snapshot").daemon().start(task);
    }

    /** Returns once the tasks that are due have run. */
    @Override
    public void close() {
        thread.close();
    }
}
