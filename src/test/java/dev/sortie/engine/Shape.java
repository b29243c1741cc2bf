package dev.sortie.engine;

import java.util.Random;

/** Distributions of keys, each of which exercises a different path of the sort. */
enum Shape {
    RANDOM,
    COMMON_PREFIX,
    PREFIXES_OF_EACH_OTHER,
    LOW_BYTES,
    ALL_EQUAL,
    FEW_DISTINCT,
    SORTED,
    REVERSED,
    NEARLY_SORTED,
    SKEWED,
    SOME_LONG;

    private static final String BYTES = "\0\1\2!09AZaz\177\200\303\377";

    /** The key for one of the rows. It respects the length bound, provided that the bound is at least 100. */
    String key(Random random, int index, int count, int longest) {
        return switch (this) {
            case RANDOM -> word(random, BYTES, random.nextInt(30));
            case COMMON_PREFIX ->
                "https://example.org/a/long/way/down/" + word(random, "ab", 2) + "/and/further/down/still/"
                        + word(random, "abc", random.nextInt(12));
            case PREFIXES_OF_EACH_OTHER -> "k".repeat(random.nextInt(60));
            case LOW_BYTES -> "\0".repeat(random.nextInt(26)) + word(random, "\0\1\377", random.nextInt(4));
            case ALL_EQUAL -> "the-same-key-in-every-row";
            case FEW_DISTINCT -> "eleven-byte".repeat(random.nextInt(3)) + word(random, "xy", 1);
            case SORTED -> Integer.toString(10_000_000 + index / 2);
            case REVERSED -> Integer.toString(10_000_000 + (count - index) / 2);
            case NEARLY_SORTED -> Integer.toString(10_000_000 + (random.nextInt(500) == 0 ? index / 2 : index));
            case SKEWED -> "m".repeat(random.nextInt(200) == 0 ? random.nextInt(80) : 80) + word(random, BYTES, 2);
            case SOME_LONG ->
                word(random, "ab", 1)
                        + (random.nextInt(Math.max(1, count / 20)) == 0
                                ? word(random, "x\0", 1).repeat(random.nextInt(longest - 4))
                                : "")
                        + word(random, BYTES, 3);
        };
    }

    private static String word(Random random, String alphabet, int length) {
        char[] word = new char[length];
        for (int at = 0; at < length; at++) {
            word[at] = alphabet.charAt(random.nextInt(alphabet.length()));
        }
        return new String(word);
    }
}
