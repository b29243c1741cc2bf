package dev.sortie.runtime.thread;

import dev.sortie.runtime.os.Libc;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Runs work for which no client waits at a lower priority than requests, which it would otherwise slow down by its number of
 * threads. On idle cores it runs as fast. Java's thread priorities have no effect on Linux, but there each thread has a nice
 * value, which the threads that it starts inherit. It cannot be taken back, so the work gets a thread of its own.
 */
public final class BackgroundWork {
    /** Linux gives such a thread a third of the usual share of a core. */
    private static final int NICENESS = 5;

    private static final MethodHandle NICE = Libc.function("nice", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);

    private BackgroundWork() {}

    /** Returns once {@code work} has ended. An interrupt is passed on to it. */
    public static void run(Runnable work) {
        Thread thread = Thread.ofPlatform().name("sortie-task").daemon().start(() -> {
            if (Libc.LINUX) {
                Libc.call(() -> (int) NICE.invokeExact(NICENESS));
            }
            work.run();
        });
        try {
            thread.join();
        } catch (InterruptedException e) {
            thread.interrupt();
            OrderedPipeline.joinUninterruptibly(thread);
            Thread.currentThread().interrupt();
        }
    }
}
