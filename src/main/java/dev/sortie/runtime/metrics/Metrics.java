package dev.sortie.runtime.metrics;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counters and timers of one engine. Add by the block or the run, never by the record. Thread-safe. */
public final class Metrics {
    private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);

    private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
    private final AtomicLongArray jobs = new AtomicLongArray(JobOutcome.values().length);
    private final long[] endedNanos = new long[Phase.values().length];
    private final Set<Timer> running = new HashSet<>();

    /** One request's time in a phase, until it is closed. */
    public final class Timer implements AutoCloseable {
        private final Phase phase;
        private final long start = System.nanoTime();

        private Timer(Phase phase) {
            this.phase = phase;
        }

        @Override
        public void close() {
            stop(this);
        }
    }

    public void add(Count count, long amount) {
        counts.addAndGet(count.ordinal(), amount);
    }

    public long total(Count count) {
        return counts.get(count.ordinal());
    }

    /** Counts and logs what has become of a job. The note must hold nothing of its records or keys. */
    public void report(JobOutcome outcome, String jobId, String note) {
        jobs.incrementAndGet(outcome.ordinal());
        try (JobLogContext _ = JobLogContext.enter(jobId)) {
            LOG.info("Job {}: {}", outcome.name().toLowerCase(Locale.ROOT), note);
        }
    }

    public long total(JobOutcome outcome) {
        return jobs.get(outcome.ordinal());
    }

    public synchronized Timer time(Phase phase) {
        Timer timer = new Timer(phase);
        running.add(timer);
        return timer;
    }

    private synchronized void stop(Timer timer) {
        if (running.remove(timer)) {
            endedNanos[timer.phase.ordinal()] += System.nanoTime() - timer.start;
        }
    }

    /** Running timers count too, so that an hour's upload shows as it goes and not as a spike at its end. */
    public synchronized double seconds(Phase phase) {
        long now = System.nanoTime();
        long runningNanos = running.stream()
                .filter(timer -> timer.phase == phase)
                .mapToLong(timer -> now - timer.start)
                .sum();
        return (endedNanos[phase.ordinal()] + runningNanos) / 1e9;
    }
}
