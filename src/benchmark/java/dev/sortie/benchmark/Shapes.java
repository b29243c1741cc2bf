package dev.sortie.benchmark;

import static dev.sortie.benchmark.Key.Type.INTEGER;
import static dev.sortie.benchmark.Key.Type.TEXT;

import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/** Sorts of a table by one column whose values have an unusual order, spread or spelling. */
final class Shapes {
    private static final long STEP = 1000;
    private static final long HIGHEST = 1_000_000_000_000L;
    private static final String PREFIX = "archive/".repeat(128);

    static final Task SORTED = csv("sorted", INTEGER, Shapes::rising);
    static final Task REVERSED = csv("reversed", INTEGER, (position, random) -> HIGHEST - rising(position, random));

    /** One record in a hundred belongs anywhere before its place. */
    static final Task NEARLY_SORTED = csv(
            "nearly-sorted",
            INTEGER,
            (position, random) -> rising(random.nextInt(100) == 0 ? random.nextLong(position + 1) : position, random));

    static final Task EQUAL = csv("equal", TEXT, (_, _) -> "pending");
    static final Task TEN_KEYS = csv("ten-keys", TEXT, (_, random) -> "region-" + random.nextInt(10));
    static final Task ZIPF = csv("zipf", TEXT, (_, random) -> Values.zipfName(random));
    static final Task LONG_PREFIX = csv("long-prefix", TEXT, (_, random) -> PREFIX + Values.alphanumeric(12, random));
    static final Task REPEATED = csv("repeated", INTEGER, (_, random) -> random.nextInt(100_000));
    static final Task ESCAPED = Task.sort(
            Tables.around("escaped", Format.NDJSON, (_, random) -> Values.escapedWord(random)),
            Key.ascending(Tables.KEY, TEXT));

    private Shapes() {}

    private static long rising(long position, RandomGenerator random) {
        return position * STEP + random.nextLong(STEP);
    }

    private static Task csv(String name, Key.Type type, BiFunction<Long, RandomGenerator, Object> keys) {
        return Task.sort(Tables.around(name, Format.CSV, keys), Key.ascending(Tables.KEY, type));
    }
}
