package dev.sortie.engine.sort;

import java.util.ArrayList;
import java.util.List;

/**
 * A stable most-significant-digit radix sort of a range of entries, for one thread. It needs no memory beyond the
 * entries' second place and a table of counts for each level.
 *
 * <p>Each pass takes its digit from the first bits that differ, so shared prefixes cost nothing, and entries whose
 * windows tie get deeper ones. It recurses into all buckets but the largest, so it goes at most log n levels deep.
 *
 * <p>Deeper windows have to be fetched from the frames, and so do the records later. A sorter that puts small ties off leaves
 * them to {@link #breakTies}, just before their records are copied, so that each frame comes from memory once.
 */
final class RadixSorter {
    /** Up to this size, insertion is quicker than another pass. */
    private static final int SMALL = SortEntries.SAMPLE;

    /** More buckets than this, and the places being written no longer fit the first-level cache. */
    static final int MAX_DIGIT_BITS = 12;

    private final SortEntries entries;
    private final int maxDeferred;
    private final List<int[]> tables = new ArrayList<>();

    /** Ties of up to so many entries are put off; with 0, none. */
    RadixSorter(SortEntries entries, int maxDeferred) {
        this.entries = entries;
        this.maxDeferred = maxDeferred;
    }

    /** Sorts the ties that were put off and lie in this range. This sorter must put none off. */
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

    /** Sorts a range, at home or away, whose windows are at this depth, and leaves it at home. */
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
                SortEntries.Digit digit = difference.digit(
                        Math.min(MAX_DIGIT_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(count)));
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

    /** Moves the range across into buckets, leaves their ends in the table, and gives the largest. */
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

    /** Small neighbours are sorted in one go: no entry can move out of its bucket. */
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

    /** Moves windows that all tie on to where the keys start to differ, and gives that depth. */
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
