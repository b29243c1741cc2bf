package dev.sortie.record.key;

/**
 * A random order. A record's key depends on nothing but its place in the input: it is output number {@code record} of a
 * SplitMix64 generator (Steele, Lea and Flood, 2014) that is seeded from {@code seed} and the number of the file.
 *
 * <p>Users rely on a seed to give the same order in every release, so the arithmetic is spelled out here.
 */
public record Shuffle(long seed) implements KeyType {
    /** The size of a key in bytes. */
    public static final int LENGTH = Long.BYTES;

    private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

    /** The generator's seed for the zero-based {@code file}. */
    public long seedOf(int file) {
        return output(output(seed, 0), file);
    }

    /** The key of the zero-based {@code record}. It has 63 bits, so that {@link SortKey#INVALID} sorts after it. */
    public static long keyOf(long fileSeed, long record) {
        return output(fileSeed, record) >>> 1;
    }

    private static long output(long start, long index) {
        long bits = start + (index + 1) * GOLDEN_GAMMA;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    /** No value has a part in the key. */
    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return true;
    }

    @Override
    public boolean takesAnyText() {
        return true;
    }

    @Override
    public String expectation() {
        return "a record";
    }

    @Override
    public String toString() {
        return "shuffle(" + seed + ")";
    }
}
