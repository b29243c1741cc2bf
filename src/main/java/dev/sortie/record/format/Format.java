package dev.sortie.record.format;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The input formats. */
public enum Format {
    NDJSON("application/x-ndjson"),
    /** One array, or a sequence of values. It is converted to NDJSON, and the result is NDJSON. */
    JSON("application/x-ndjson"),
    CSV("text/csv"),
    TSV("text/tab-separated-values"),
    TEXT("text/plain");

    private final String mediaType;

    Format(String mediaType) {
        this.mediaType = mediaType;
    }

    /** The media type of the result. */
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
