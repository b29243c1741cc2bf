package dev.sortie.job.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job is in its life. */
public enum JobState {
    /** Some part has not been accepted yet. */
    RECEIVING,
    /** All parts are safely stored, and their runs are being brought down to the fan-in. */
    SORTING,
    SUCCEEDED,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
