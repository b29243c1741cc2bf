package dev.sortie.engine.sort;

import java.util.ArrayList;
import java.util.List;

/**
 * A stable, single-threaded most-significant-digit radix sort of a range of {@link SortEntries}. It needs only their
 * scratch area and one table of counts per level.
 *
 * <p>Each pass takes its digit from the highest bits that differ, so common prefixes cost nothing. Entries with equal
 * windows are a <em>tie</em>, and reload their windows from further into the key. The sort recurses into every bucket
 * except the largest, on which it loops, so the recursion is at most log n deep.
 *
 * <p>Reloading a window reads the frame, which is usually a cache miss, and so does copying the record out later. Small
 * ties can therefore be <em>deferred</em> to {@link #breakTies}, just before the copy, so that each frame misses once.
 */
final class RadixSorter {
    /** Up to this number of entries, insertion sort is faster than another radix pass. */
    private static final int SMALL = SortEntries.SAMPLE;

    /** With more buckets, the cache lines being written would no longer fit in the L1 cache. */
    static final int MAX_DIGIT_BITS = 12;

    private final SortEntries entries;
    private final int maxDeferred;
    private final List<int[]> tables = new ArrayList<>();

    /** Defers ties of up to {@code maxDeferred} entries; 0 defers none. */
    RadixSorter(SortEntries entries, int maxDeferred) {
        this.entries = entries;
        this.maxDeferred = maxDeferred;
    }

    /** Sorts the deferred ties in the range. Requires {@code maxDeferred == 0}. */
    void breakTies(long from, long to) {
        for (long entry = from; entry < to; entry += SortEntries.SIZE) {
            if (entries.startsTie(entry)) {
                long end = entries.endOfTie(entry + SortEntries.SIZE, to);
                int depth = entries.depthOfTie(entry);
                if (!entries.framesInOrder(entry, end, depth + SortEntries.WINDOW)) {
                    sort(entry, end, deepen(entry, end, depth));
                }
            }
        }
    }

    /** Sorts a range in either area, with windows at {@code depth}, and leaves the result in the primary area. */
    void sort(long from, long to, int depth) {
        sort(from, to, depth, 0);
    }

    private void sort(long start, long end, int startDepth, int level) {
        long from = start;
        long to = end;
        int depth = startDepth;
        while (to - from > SMALL * SortEntries.SIZE) {
            SortEntries.Difference difference = entries.difference(from, to, from);
            if (!difference.isNone()) {
                int count = (int) ((to - from) / SortEntries.SIZE);
                int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(count));
                SortEntries.Digit digit = difference.digit(bits);
                int[] ends = table(level, digit.buckets());
                int largest = distribute(from, to, digit, ends);
                long base = entries.inOtherArea(from);
                from = base + (largest == 0 ? 0 : (long) ends[largest - 1] * SortEntries.SIZE);
                to = base + (long) ends[largest] * SortEntries.SIZE;
                if (to - from <= SMALL * SortEntries.SIZE) {
                    sortSmall(base, base + (long) count * SortEntries.SIZE, depth, level);
                    return;
                }
                sortBuckets(base, ends, digit.buckets(), largest, depth, level + 1);
            } else if (!entries.keyContinues(from)) {
                entries.moveToPrimary(from, to);
                return;
            } else if (isDeferred(from, to)) {
                long primary = entries.moveToPrimary(from, to);
                entries.defer(primary, primary + (to - from), depth);
                return;
            } else {
                depth = deepen(from, to, depth);
            }
        }
        sortSmall(from, to, depth, level);
    }

    /** Partitions the range into the other area. Stores the bucket ends in {@code table}; returns the largest bucket. */
    private int distribute(long from, long to, SortEntries.Digit digit, int[] table) {
        entries.histogram(from, to, digit, table);
        int largest = 0;
        int largestCount = 0;
        for (int bucket = 0, start = 0; bucket < digit.buckets(); bucket++) {
            int count = table[bucket];
            if (count > largestCount) {
                largest = bucket;
                largestCount = count;
            }
            table[bucket] = start;
            start += count;
        }
        entries.scatter(from, to, digit, entries.inOtherArea(from), table);
        return largest;
    }

    /** Sorts each bucket but {@code excepted}, if that is large. Adjacent small buckets share one insertion sort. */
    private void sortBuckets(long base, int[] ends, int buckets, int excepted, int depth, int level) {
        long smallFrom = base;
        long from = base;
        for (int bucket = 0; bucket < buckets; bucket++) {
            long to = base + (long) ends[bucket] * SortEntries.SIZE;
            if (to - from > SMALL * SortEntries.SIZE) {
                sortSmall(smallFrom, from, depth, level);
                smallFrom = to;
                if (bucket != excepted) {
                    sort(from, to, depth, level);
                }
            }
            from = to;
        }
        sortSmall(smallFrom, from, depth, level);
    }

    private void sortSmall(long from, long to, int depth, int level) {
        if (from == to) {
            return;
        }
        long tieStart = entries.insertionSort(from, to);
        long end = tieStart + (to - from);
        for (long entry = tieStart + SortEntries.SIZE; entry <= end; entry += SortEntries.SIZE) {
            if (entry == end || !entries.ties(tieStart, entry)) {
                if (entry - tieStart > SortEntries.SIZE && entries.keyContinues(tieStart)) {
                    if (isDeferred(tieStart, entry)) {
                        entries.defer(tieStart, entry, depth);
                    } else {
                        sortSmall(tieStart, entry, deepen(tieStart, entry, depth), level);
                    }
                }
                tieStart = entry;
            }
        }
    }

    /** Reloads the windows of a tie at the first byte where its keys may differ, and returns that depth. */
    private int deepen(long from, long to, int depth) {
        int agreed = depth + SortEntries.WINDOW;
        int guess = entries.guessCommonPrefix(from, to, agreed);
        boolean exact = to - from <= SMALL * SortEntries.SIZE;
        int common = entries.load(from, to, entries.frame(from), exact ? guess : agreed, guess);
        return common == guess ? guess : entries.load(from, to, entries.frame(from), common, common);
    }

    private boolean isDeferred(long from, long to) {
        return to - from <= (long) maxDeferred * SortEntries.SIZE;
    }

    private int[] table(int level, int buckets) {
        while (tables.size() <= level) {
            tables.add(new int[0]);
        }
        if (tables.get(level).length < buckets) {
            tables.set(level, new int[buckets]);
        }
        return tables.get(level);
    }
}
