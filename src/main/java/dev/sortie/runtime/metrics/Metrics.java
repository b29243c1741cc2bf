package dev.sortie.runtime.metrics;

import dev.sortie.runtime.thread.RequestContext;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counters and timers of one engine. Thread-safe, but too slow to update per record: add per block or run. */
public final class Metrics {
    private static final Logger LOG = LoggerFactory.getLogger(Metrics.class);

    /** Keyed by {@link Count}, {@link JobOutcome} or {@link Phase}. A phase's total is its stopped timers' nanoseconds. */
    private final Map<Enum<?>, LongAdder> totals = new ConcurrentHashMap<>();

    private final Set<Timer> running = new HashSet<>();

    /** Measures one request's time in a phase, and is a span of its trace, until the same thread closes it. */
    public final class Timer implements AutoCloseable {
        private final Phase phase;
        private final Span span;
        private final long start = System.nanoTime();

        private Timer(Phase phase) {
            this.phase = phase;
            this.span = Span.start(phase.name().toLowerCase(Locale.ROOT));
        }

        @Override
        public void close() {
            span.close();
            synchronized (Metrics.this) {
                if (running.remove(this)) {
                    adder(phase).add(System.nanoTime() - start);
                }
            }
        }
    }

    public void add(Count count, long amount) {
        adder(count).add(amount);
    }

    public long total(Count count) {
        return adder(count).sum();
    }

    /** Counts and logs a job's outcome. {@code note} must not contain record data or keys. */
    public void report(JobOutcome outcome, String jobId, String note) {
        adder(outcome).increment();
        try (RequestContext _ = RequestContext.forJob(jobId)) {
            LOG.info("Job {}: {}", outcome.name().toLowerCase(Locale.ROOT), note);
        }
    }

    public long total(JobOutcome outcome) {
        return adder(outcome).sum();
    }

    public Timer time(Phase phase) {
        Timer timer = new Timer(phase);
        synchronized (this) {
            running.add(timer);
        }
        return timer;
    }

    private LongAdder adder(Enum<?> metric) {
        return totals.computeIfAbsent(metric, _ -> new LongAdder());
    }

    /** The total time in a phase. Running timers count too, so that a long upload does not show as a final spike. */
    public synchronized double seconds(Phase phase) {
        long now = System.nanoTime();
        long runningNanos = running.stream()
                .filter(timer -> timer.phase == phase)
                .mapToLong(timer -> now - timer.start)
                .sum();
        return (adder(phase).sum() + runningNanos) / 1e9;
    }
}
