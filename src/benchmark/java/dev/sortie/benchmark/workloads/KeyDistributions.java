package dev.sortie.benchmark.workloads;

import static dev.sortie.benchmark.workloads.SortKey.Type.INTEGER;
import static dev.sortie.benchmark.workloads.SortKey.Type.TEXT;

import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.data.RandomValues;
import dev.sortie.benchmark.data.Tables;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/** Tasks whose single key has an unusual order, distribution or escaping. */
final class KeyDistributions {
    private static final long STEP = 1000;
    private static final long HIGHEST = 1_000_000_000_000L;
    private static final String PREFIX = "archive/".repeat(128);

    static final SortTask SORTED = csv("sorted", INTEGER, KeyDistributions::rising);
    static final SortTask REVERSED = csv("reversed", INTEGER, (position, random) -> HIGHEST - rising(position, random));

    /** Sorted, except that 1% of the records have a key that belongs at a random earlier position. */
    static final SortTask NEARLY_SORTED = csv(
            "nearly-sorted",
            INTEGER,
            (position, random) -> rising(random.nextInt(100) == 0 ? random.nextLong(position + 1) : position, random));

    static final SortTask EQUAL = csv("equal", TEXT, (_, _) -> "pending");
    static final SortTask TEN_KEYS = csv("ten-keys", TEXT, (_, random) -> "region-" + random.nextInt(10));
    static final SortTask ZIPF = csv("zipf", TEXT, (_, random) -> RandomValues.zipfName(random));
    static final SortTask LONG_PREFIX =
            csv("long-prefix", TEXT, (_, random) -> PREFIX + RandomValues.alphanumeric(12, random));
    static final SortTask REPEATED = csv("repeated", INTEGER, (_, random) -> random.nextInt(100_000));
    static final SortTask ESCAPED = SortTask.sort(
            Tables.withKeyColumn("escaped", Format.NDJSON, (_, random) -> RandomValues.escapedWord(random)),
            SortKey.ascending(Tables.KEY, TEXT));

    private KeyDistributions() {}

    private static long rising(long position, RandomGenerator random) {
        return position * STEP + random.nextLong(STEP);
    }

    private static SortTask csv(String name, SortKey.Type type, BiFunction<Long, RandomGenerator, Object> keys) {
        return SortTask.sort(Tables.withKeyColumn(name, Format.CSV, keys), SortKey.ascending(Tables.KEY, type));
    }
}
