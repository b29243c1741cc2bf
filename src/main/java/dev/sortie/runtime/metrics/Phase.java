package dev.sortie.runtime.metrics;

/** The phases that {@link Metrics} times, waiting included. They may nest. */
public enum Phase {
    /** Reading the input, with the sorts and spills on the way. */
    READ,
    /** Sorting a buffer in memory. */
    SORT,
    /** Writing a buffer as a run. */
    SPILL,
    /** Intermediate merges. */
    MERGE,
    /** Waiting for another replica to copy new runs. */
    COPY,
    /** Writing a result to a store, with the final merge. */
    WRITE,
    /** Writing a result to its client, with the final merge. */
    SEND
}
