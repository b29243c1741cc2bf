package dev.sortie.job.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A job's stage. The lower-case names are stored, and shown to clients. */
public enum JobState {
    /** Some part has not been accepted yet. */
    RECEIVING,
    /** The job has {@code input} or {@code output}, and waits for other such jobs to end. */
    QUEUED,
    /** Its {@code input} is being sorted, or its runs are being merged until one final merge can read them all. */
    SORTING,
    /** Its result is being written to its {@code output}. */
    WRITING,
    SUCCEEDED,
    FAILED;

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
