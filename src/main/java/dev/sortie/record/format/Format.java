package dev.sortie.record.format;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kinds of input. */
public enum Format {
    NDJSON("application/x-ndjson"),
    /** One array, or values one after another. It is read and returned as NDJSON. */
    JSON("application/x-ndjson"),
    CSV("text/csv"),
    TSV("text/tab-separated-values"),
    TEXT("text/plain");

    private final String mediaType;

    Format(String mediaType) {
        this.mediaType = mediaType;
    }

    /** The type of the result. */
    public String mediaType() {
        return mediaType;
    }

    public boolean isJson() {
        return this == NDJSON || this == JSON;
    }

    public boolean isTable() {
        return this == CSV || this == TSV;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
