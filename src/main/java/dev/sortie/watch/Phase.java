package dev.sortie.watch;

import java.util.HashSet;
import java.util.Set;

/** The time that all requests together have spent in each phase, waiting included. Phases may nest. Thread-safe. */
@SuppressWarnings("ImmutableEnumChecker") // The totals belong to the process.
public enum Phase {
    /** Taking input in, with the sorts and spills on the way. */
    READ,
    /** Ordering a batch in memory. */
    SORT,
    /** Writing a batch as a run. */
    SPILL,
    /** Intermediate merges. */
    MERGE,
    /** Having another replica copy new runs. */
    COPY,
    /** Writing a result to its client, with the final merge. */
    SEND;

    private final Set<Span> open = new HashSet<>();
    private long endedNanos;

    /** One request's stay in a phase. */
    public final class Span implements AutoCloseable {
        private final long start = System.nanoTime();

        private Span() {}

        @Override
        public void close() {
            leave(this);
        }
    }

    public synchronized Span enter() {
        Span span = new Span();
        open.add(span);
        return span;
    }

    private synchronized void leave(Span span) {
        if (open.remove(span)) {
            endedNanos += System.nanoTime() - span.start;
        }
    }

    public synchronized void reset() {
        endedNanos = 0;
    }

    /** Spans that are still open count too, so that an hour's upload shows as it goes and not as a spike at its end. */
    public synchronized double seconds() {
        long now = System.nanoTime();
        return (endedNanos + open.stream().mapToLong(span -> now - span.start).sum()) / 1e9;
    }
}
