package dev.sortie.runtime.metrics;

/** The events in a job's life that are counted and logged, each once, by the replica that causes it. */
public enum JobOutcome {
    /** All its input is sorted and stored. */
    ACCEPTED,
    FAILED,
    DELETED,
    EXPIRED
}
