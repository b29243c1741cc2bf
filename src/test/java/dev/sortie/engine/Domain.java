package dev.sortie.engine;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;

/** The values of a key type. Each is made from its rank, so an oracle can order values without parsing them. */
enum Domain {
    TEXT("text"),
    /** Keys that differ only around the end of the prefix that a run's index holds. */
    BORDERLINE_TEXT("text"),
    LONG_TEXT("text"),
    CASELESS("text:ignore-case"),
    COLLATED("text(de)"),
    NATURAL("natural"),
    NUMBER("number"),
    NUMBER_AS_WRITTEN("number:as-written"),
    TIME("time"),
    TIME_AS_WRITTEN("time:as-written"),
    SEMVER("semver"),
    IP("ip"),
    SIZE("size");

    /** As it is declared in {@code by}. */
    final String type;

    Domain(String type) {
        this.type = type;
    }

    boolean takesAnyText() {
        return type.startsWith("text") || this == NATURAL;
    }

    boolean isAsWritten() {
        return type.endsWith(":as-written");
    }

    /** One of the spellings of the value with this rank, which is below 3000. */
    String spell(int rank, Random random) {
        int variant = random.nextInt(3);
        return switch (this) {
            case TEXT -> word(rank, "0AZaz~é語");
            case BORDERLINE_TEXT -> "p".repeat(59) + word(rank, "abcdefgh");
            case LONG_TEXT -> "p".repeat(90) + word(rank, "abcdefgh");
            case CASELESS ->
                word(rank, List.of("abcdefgé", "ABCDEFGÉ", "aBcDeFgÉ").get(variant));
            case COLLATED -> word(rank, "äBcDéfÖz");
            case NATURAL -> "r" + "0".repeat(variant) + rank;
            case NUMBER, NUMBER_AS_WRITTEN ->
                (rank - 5) + List.of("", ".0", ".00").get(variant);
            case TIME, TIME_AS_WRITTEN ->
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Instant.ofEpochSecond(1000L * (rank - 5)).atOffset(ZoneOffset.ofHours(variant - 1)));
            case SEMVER -> (variant == 0 ? "v" : "") + "1." + rank / 2 + ".0" + (rank % 2 == 0 ? "-rc.1" : "");
            case IP -> "10.0." + rank / 12 + "." + rank % 12;
            case SIZE -> variant == 0 ? Integer.toString(rank * 1024) : rank + "K";
        };
    }

    private static String word(int rank, String eightLetters) {
        StringBuilder word = new StringBuilder();
        for (int shift = 9; shift >= 0; shift -= 3) {
            word.append(eightLetters.charAt(rank >> shift & 7));
        }
        return word.toString();
    }
}
