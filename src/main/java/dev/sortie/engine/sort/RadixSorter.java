package dev.sortie.engine.sort;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A stable, single-threaded radix sort of {@link SortEntries} that fit in a core's cache.
 *
 * <p>It takes digits from the highest bits that differ, so common prefixes cost nothing, and as many as it takes to tell most
 * entries apart. It sorts by these, least significant first, which takes no unpredictable branch. Entries that agree in
 * all of them are then sorted in the same way, or by insertion if they are few. Entries with equal windows are a
 * <em>tie</em>, and reload their windows from further into the key.
 */
final class RadixSorter {
    /** Up to this number of entries, insertion sort is faster than a radix pass. */
    private static final int SMALL = SortEntries.SAMPLE;

    /** With more buckets, the cache lines being written would no longer fit in the L1 cache. */
    private static final int MAX_DIGIT_BITS = 11;

    /** Bounds the passes that are wasted where the digits depend on each other. */
    private static final int MAX_DIGITS = 4;

    /** Another pass is worthwhile while an entry is expected to share its digits with more others than this. */
    private static final double TOLERATED_COLLISIONS = 0.25;

    /** A digit with at least {@link #MANY_BITS} differing bits has few values if two entries share it more often than this. */
    private static final double FEW_VALUES_CHANCE = 1.0 / 12;

    /** These could take 16 values. */
    private static final int MANY_BITS = 4;

    private final SortEntries entries;
    private final SortEntries.Digit[] digits = new SortEntries.Digit[MAX_DIGITS];
    private final int[][] tables = new int[MAX_DIGITS][0];
    private final Deque<Range> pending = new ArrayDeque<>();

    /** The entries in {@code [from, to)}, with windows at {@code depth}. */
    private record Range(int from, int to, int depth) {}

    RadixSorter(SortEntries entries) {
        this.entries = entries;
    }

    /** Sorts the first {@code count} entries, whose windows are at {@code depth}. */
    void sort(int count, int depth) {
        if (!entries.inOrder(count, depth)) {
            pending.push(new Range(0, count, depth));
        }
        for (Range range; (range = pending.poll()) != null; ) {
            sort(range.from(), range.to(), range.depth());
        }
    }

    private void sort(int from, int to, int depth) {
        SortEntries.Bits differing = entries.difference(from, to);
        if (differing.isNone()) {
            breakTie(from, to, depth);
            return;
        }
        SortEntries.Bits left = distribute(from, to, differing);
        if (!left.isNone() || entries.anyContinues(from, differing)) {
            sortGroups(from, to, depth, differing.without(left));
        }
    }

    /** Sorts the range by the highest of the {@code differing} bits, and returns those that are left. */
    private SortEntries.Bits distribute(int from, int to, SortEntries.Bits differing) {
        int count = to - from;
        int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
        SortEntries.Bits left = differing;
        int passes = 0;
        for (double collisions = count; collisions > TOLERATED_COLLISIONS && passes < MAX_DIGITS && !left.isNone(); ) {
            SortEntries.Digit digit = left.highestDigit(bits);
            if (tables[passes].length < digit.buckets()) {
                tables[passes] = new int[digit.buckets()];
            }
            digits[passes] = digit;
            entries.histogram(from, to, digit, tables[passes]);
            double chance = toBucketStarts(tables[passes++], digit.buckets()) / ((double) count * count);
            SortEntries.Bits below = left.below(digit);
            // A few values in many bits are a few different words, about which further digits would tell nothing new.
            collisions =
                    chance > FEW_VALUES_CHANCE && left.without(below).count() >= MANY_BITS ? 0 : collisions * chance;
            left = below;
        }
        int at = from;
        for (; passes > 0; at = entries.inOtherArea(at)) {
            passes--;
            entries.scatter(at, at + count, digits[passes], tables[passes]);
        }
        entries.moveToPrimary(at, at + count);
        return left;
    }

    /** Turns counts into their prefix sums, and returns the sum of their squares. */
    private static long toBucketStarts(int[] table, int buckets) {
        long squares = 0;
        for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
            int count = table[bucket];
            table[bucket] = start;
            start += count;
            squares += (long) count * count;
        }
        return squares;
    }

    /** Sorts each group of entries that agree in the bits by which the range is {@code sorted}. */
    private void sortGroups(int from, int to, int depth, SortEntries.Bits sorted) {
        for (int group = entries.nextGroup(from, to, sorted); group < to; ) {
            int end = entries.endOfGroup(group, to, sorted);
            sortOrQueue(group, end, depth);
            group = entries.nextGroup(end, to, sorted);
        }
    }

    private void sortOrQueue(int from, int to, int depth) {
        if (to - from > SMALL) {
            pending.push(new Range(from, to, depth));
        } else if (entries.insertionSort(from, to)) {
            sortTies(from, to, depth);
        }
    }

    /** The recursion is at most {@link #SMALL} deep, as each level tells some of the entries apart or ends their keys. */
    private void sortTies(int from, int to, int depth) {
        for (int tie = entries.nextGroup(from, to, SortEntries.Bits.ALL); tie < to; ) {
            int end = entries.endOfGroup(tie, to, SortEntries.Bits.ALL);
            breakTie(tie, end, depth);
            tie = entries.nextGroup(end, to, SortEntries.Bits.ALL);
        }
    }

    /** Reloads the windows of a tie at the first byte where its keys may differ, unless they are equal. */
    private void breakTie(int from, int to, int depth) {
        if (!entries.keyContinues(from)) {
            return;
        }
        int agreed = depth + SortEntries.WINDOW;
        int guess = entries.guessCommonPrefix(from, to, agreed);
        boolean exact = to - from <= SMALL;
        // Checking a guess costs as much as loading a window.
        int common = exact
                ? guess
                : guess < agreed + SortEntries.WINDOW ? agreed : entries.commonPrefix(from, to, 1, agreed, guess);
        entries.reload(from, to, common);
        sortOrQueue(from, to, common);
    }
}
