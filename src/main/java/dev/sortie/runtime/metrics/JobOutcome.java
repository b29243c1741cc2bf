package dev.sortie.runtime.metrics;

/** The events in a job's life that are counted and logged, each once, by the replica that causes it. */
public enum JobOutcome {
    /** All its input is sorted and stored. */
    ACCEPTED,
    /** A job with {@code input} or {@code output} has done all its tasks. */
    SUCCEEDED,
    FAILED,
    DELETED,
    EXPIRED
}
