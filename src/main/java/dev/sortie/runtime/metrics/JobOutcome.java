package dev.sortie.runtime.metrics;

/** What can become of a job. Each is counted and logged once, by the replica that brings it about. */
public enum JobOutcome {
    /** All its input is sorted and stored. */
    ACCEPTED,
    FAILED,
    DELETED,
    EXPIRED
}
