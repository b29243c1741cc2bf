package dev.sortie.testing;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A column for each key type. Its values are made from their ranks, so an oracle can order them without parsing. */
public enum Column {
    NUMBER("number"),
    TEXT("text"),
    TIME("time"),
    NATURAL("natural"),
    SEMVER("semver"),
    IP("ip"),
    SIZE("size"),
    GERMAN("text(de)"),
    CASELESS("text:ignore-case");

    private final String type;

    Column(String type) {
        this.type = type;
    }

    public String field() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The field with its type, as in {@code by}. */
    public String key() {
        return field() + ":" + type;
    }

    boolean takesAnyText() {
        return type.startsWith("text") || this == NATURAL;
    }

    /** The value of a rank, in one of two equal spellings if the type has several. */
    public String spell(int rank, boolean otherwise) {
        return switch (this) {
            case NUMBER -> (rank - 20) + (otherwise ? ".0" : "");
            case TEXT -> "k" + (1_000_000 + rank);
            case TIME ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(Instant.ofEpochSecond(1_900_000_000 + 3000L * rank)
                        .atOffset(ZoneOffset.ofHours(otherwise ? 5 : 0)));
            case NATURAL -> (otherwise ? "r0" : "r") + rank;
            case SEMVER -> (otherwise ? "v1." : "1.") + rank / 12 + "." + rank % 12;
            case IP -> "10." + (rank >> 16) + "." + (rank >> 8 & 255) + "." + (rank & 255);
            case SIZE -> otherwise ? 1024L * (rank + 1) + "K" : (rank + 1) + "M";
            case GERMAN -> (rank < 5 ? "ä" : "b") + (1_000_000 + rank);
            case CASELESS -> (otherwise ? "K" : "k") + (1_000_000 + rank);
        };
    }
}
