package dev.sortie.runtime.thread;

import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs periodic tasks, each on its own thread, until closed. A failed round does not stop its task. */
public final class PeriodicTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);

    private final List<ScheduledExecutorService> timers = new CopyOnWriteArrayList<>();

    /** Starts at once. The pause lies between the end of one round and the start of the next. */
    @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
    public void start(String name, Duration pause, Runnable round) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("sortie-" + name).daemon().factory());
        timers.add(timer);
        timer.scheduleWithFixedDelay(() -> run(name, round), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Catches even {@link OutOfMemoryError}, because the executor never reschedules a task that throws. */
    private static void run(String name, Runnable round) {
        try {
            round.run();
        } catch (RuntimeException | Error e) {
            if (!(e instanceof ProblemException problem && problem.kind().isTemporary())) {
                LOG.warn("A round of {} failed, and will be tried again", name, e);
            }
        }
    }

    @Override
    public void close() {
        timers.forEach(ScheduledExecutorService::shutdown);
    }
}
