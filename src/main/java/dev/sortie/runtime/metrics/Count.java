package dev.sortie.runtime.metrics;

/** The counters of {@link Metrics}. Each is published under its name. */
public enum Count {
    INPUT_BYTES("Bytes of the records that this replica has read for sorting, decompressed"),
    INPUT_RECORDS("Records that this replica has read for sorting"),
    OUTPUT_BYTES("Bytes of results sent to clients"),
    OUTPUT_RECORDS("Records of the complete responses that had a Sortie-Records header"),
    SPILLED_BYTES("Bytes written to runs, from memory or by intermediate merges"),
    SPILLED_RUNS("Runs written from memory"),
    MERGE_PASSES("Intermediate merges, each of which rewrites some runs as one"),
    STORE_READ_BYTES("Bytes that this replica has read from stores"),
    STORE_WRITTEN_BYTES("Bytes that this replica has written to stores"),
    STORE_RETRIES("Requests to a store that failed and were made again"),
    TASKS_FINISHED("Tasks of jobs that this replica has finished"),
    TASKS_RETRIED("Tasks that failed on this replica for a reason that may pass, and were left to be run again"),
    FAILOVERS("Times that reading a job failed and was tried again on its other copies"),
    REPAIRED_RUNS("Runs copied to this replica because they were short of copies");

    private final String description;

    Count(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
