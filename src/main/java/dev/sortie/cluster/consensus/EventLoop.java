package dev.sortie.cluster.consensus;

import java.util.concurrent.Executor;

/** The single thread that runs all consensus code, and its clock. Tests substitute a simulated one. */
public interface EventLoop extends Executor {
    void schedule(Runnable task, long delayMillis);

    /** Monotonic time from an arbitrary origin, always positive. Thread-safe. */
    long millis();

    /** Runs a slow task on another thread. */
    void runInBackground(Runnable task);
}
