package dev.sortie.cluster.consensus;

import java.util.concurrent.Executor;

/** One thread, with its clock. */
public interface EventLoop extends Executor {
    void schedule(Runnable task, long delayMillis);

    /** A time that never jumps, from any origin above zero. Any thread may ask. */
    long millis();

    /** Runs a slow task on another thread. */
    void runInBackground(Runnable task);
}
