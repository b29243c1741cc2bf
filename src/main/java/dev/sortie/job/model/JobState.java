package dev.sortie.job.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A job's stage. The lower-case names are stored, and shown to clients. */
public enum JobState {
    /** Some part has not been accepted yet. */
    RECEIVING,
    /** All parts are durable, and their runs are being merged until one final merge can read them all. */
    SORTING,
    SUCCEEDED,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
