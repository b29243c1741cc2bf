package dev.sortie.watch;

import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The turns in a job's life. Each is counted and logged once, by the replica that brings it about. Thread-safe. */
@SuppressWarnings("ImmutableEnumChecker") // The totals belong to the process.
public enum JobOutcome {
    /** All its input is sorted and stored. */
    ACCEPTED,
    FAILED,
    DELETED,
    EXPIRED;

    private static final Logger LOG = LoggerFactory.getLogger(JobOutcome.class);

    private final LongAdder total = new LongAdder();

    /** The note must hold nothing of the job's records or keys. */
    public void report(String jobId, String note) {
        total.increment();
        try (LoggedJob _ = LoggedJob.enter(jobId)) {
            LOG.info("Job {}: {}", name().toLowerCase(Locale.ROOT), note);
        }
    }

    public long total() {
        return total.sum();
    }
}
