package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;

/**
 * The 16-byte entries that are sorted in place of the frames, and the radix sort's passes over a range of them.
 *
 * <pre>
 * high word: key bytes 0..7 | low word: key bytes 8..10, bytes left (4 bits), the frame's offset (36 bits)
 * </pre>
 *
 * <p>The 11 key bytes are a <em>window</em> that starts at a <em>depth</em> tracked by the sorter, padded with zeros.
 * "Bytes left" is {@code min(keyLength - depth, 12)}, so 12 means that the key continues. At depth 2, the key "abcde"
 * has the window "cde" and 3 bytes left. Entries compare as two unsigned words. If two differ only in their offsets,
 * either their keys are equal and the offsets give the input order, or their keys continue and need a deeper window.
 *
 * <p>The entries have a <em>primary</em> and a <em>scratch</em> area, and each pass moves a range to the other one.
 * Ranges are byte offsets {@code [from, to)} in the buffer. Threads may work on disjoint ranges at once.
 */
final class SortEntries {
    static final int SIZE = 16;
    static final int REFERENCE_BITS = 36;
    static final int WINDOW = 11;

    private static final int LOW = Long.BYTES;
    private static final long REFERENCE = (1L << REFERENCE_BITS) - 1;
    private static final long CONTINUES = WINDOW + 1;

    /** Special values of "bytes left" that mark the first entry of a deferred tie, and its other entries. */
    private static final long TIE_STARTS = CONTINUES + 1;

    private static final long TIE_CONTINUES = CONTINUES + 2;
    private static final long LOW_KEY_BYTES = 0xFFFFFFL << 40;

    /** The number of keys that are sampled to guess the common prefix of a range. */
    static final int SAMPLE = 16;

    /** Frames are prefetched for 32 entries at a time. The value is in bytes of entries. */
    static final int PREFETCH_GROUP = 32 * SIZE;

    private final NativeBuffer region;
    private final long primary;
    private final int count;

    /** Keeps the JIT from dropping reads that are made only to fetch their cache lines. */
    @SuppressWarnings("unused")
    private int prefetched;

    SortEntries(NativeBuffer region, long primary, int count) {
        this.region = region;
        this.primary = primary;
        this.count = count;
    }

    /** The bits in which the entries of a range differ, apart from their offsets. */
    record Difference(long high, long low) {
        boolean isNone() {
            return (high | low) == 0;
        }

        Difference or(Difference other) {
            return new Difference(high | other.high, low | other.low);
        }

        /** The digit made of the highest differing bits, at most {@code maxBits} of them. */
        Digit digit(int maxBits) {
            long bits = high != 0 ? high : low;
            int top = Long.SIZE - Long.numberOfLeadingZeros(bits);
            int shift = Math.max(top - maxBits, Long.numberOfTrailingZeros(bits));
            return new Digit(high != 0 ? 0 : LOW, shift, 1 << (top - shift));
        }
    }

    /** The bucket of an entry is {@code (w >>> shift) % buckets}, where {@code w} is at its byte offset {@code word}. */
    record Digit(int word, int shift, int buckets) {}

    int count() {
        return count;
    }

    /** The offset of entry number {@code index} in the primary area. */
    long at(int index) {
        return primary + (long) index * SIZE;
    }

    int indexOf(long entry) {
        return (int) ((entry - primary) / SIZE);
    }

    /** The corresponding offset in the other area. */
    long inOtherArea(long entry) {
        return entry < at(count) ? entry + (long) count * SIZE : entry - (long) count * SIZE;
    }

    private long inPrimary(long entry) {
        return entry < at(count) ? entry : inOtherArea(entry);
    }

    long frame(long entry) {
        return region.getLong(entry + LOW) & REFERENCE;
    }

    /** Creates the entries for the frames in {@code [firstFrame, end)}, with windows at depth 0. */
    void create(long firstEntry, long firstFrame, long end) {
        long entry = firstEntry;
        for (long frame = firstFrame; frame < end; frame += Frame.size(region, frame)) {
            load(entry, frame, 0);
            entry += SIZE;
        }
    }

    void load(long entry, long frame, int depth) {
        long left = Math.min(Math.max(0, Frame.keyLength(region, frame) - depth), (int) CONTINUES);
        long high = Frame.keyWord(region, frame, depth);
        long low = Frame.keyWord(region, frame, depth + Long.BYTES) & LOW_KEY_BYTES;
        region.putLong(entry, high);
        region.putLong(entry + LOW, low | left << REFERENCE_BITS | frame);
    }

    /** Whether the entries are already sorted. Unsorted input usually fails within a few entries. */
    boolean inOrder() {
        for (long entry = at(1); entry < at(count); entry += SIZE) {
            long before = entry - SIZE;
            boolean outOfOrder = ties(before, entry)
                    ? keyContinues(entry) && Frame.compare(region, frame(before), frame(entry), WINDOW) > 0
                    : follows(before, region.getLong(entry), region.getLong(entry + LOW));
            if (outOfOrder) {
                return false;
            }
        }
        return true;
    }

    /** Whether the range is already sorted, given that its keys share their first {@code depth} bytes. */
    boolean framesInOrder(long from, long to, int depth) {
        long entry = from + SIZE;
        while (entry < to && Frame.compare(region, frame(entry - SIZE), frame(entry), depth) < 0) {
            entry += SIZE;
        }
        return entry >= to;
    }

    /** Estimates the common prefix length of the range, known to be at least {@code depth}. Exact for small ranges. */
    int guessCommonPrefix(long from, long to, int depth) {
        long step = Math.max(1, (to - from) / SIZE / SAMPLE) * SIZE;
        long model = frame(from);
        int common = Frame.keyLength(region, model);
        for (long entry = from + step; entry < to && common > depth; entry += step) {
            common = Frame.mismatch(region, model, frame(entry), depth, common);
        }
        return common;
    }

    /**
     * Loads each entry's key window from offset {@code depth}. The keys are known to share their first {@code agreed}
     * bytes; their bytes {@code [agreed, depth)} are compared with those of the frame {@code model}.
     *
     * @return the length of the common prefix, at most {@code depth}; if it is less, load again at that offset
     */
    int load(long from, long to, long model, int agreed, int depth) {
        int common = depth;
        for (long group = from; group < to; group += PREFETCH_GROUP) {
            long end = Math.min(to, group + PREFETCH_GROUP);
            prefetch(group, end, Frame.HEADER + Math.min(depth, 3 * SortBuffer.CACHE_LINE));
            for (long entry = group; entry < end; entry += SIZE) {
                long frame = frame(entry);
                if (agreed < common) {
                    common = Frame.mismatch(region, model, frame, agreed, common);
                }
                load(entry, frame, depth);
            }
        }
        return common;
    }

    /**
     * Prefetches the first {@code further} bytes of each entry's frame by reading one byte per cache line. The reads are
     * independent, so the processor overlaps cache misses that the real work would take one at a time.
     */
    void prefetch(long from, long to, int further) {
        long far = Math.min(further, (long) count * SIZE);
        int sum = 0;
        for (long near = 0; near <= far; near += 3 * SortBuffer.CACHE_LINE) {
            long middle = Math.min(far, near + SortBuffer.CACHE_LINE);
            long last = Math.min(far, near + 2 * SortBuffer.CACHE_LINE);
            for (long entry = from; entry < to; entry += SIZE) {
                long frame = frame(entry);
                sum += region.getByte(frame + near) + region.getByte(frame + middle) + region.getByte(frame + last);
            }
        }
        if (sum == Integer.MIN_VALUE) {
            prefetched = sum;
        }
    }

    Difference difference(long from, long to, long model) {
        long modelHigh = region.getLong(model);
        long modelLow = region.getLong(model + LOW);
        long high = 0;
        long low = 0;
        for (long entry = from; entry < to; entry += SIZE) {
            high |= region.getLong(entry) ^ modelHigh;
            low |= region.getLong(entry + LOW) ^ modelLow;
        }
        return new Difference(high, low & ~REFERENCE);
    }

    void histogram(long from, long to, Digit digit, int[] counts) {
        int shift = digit.shift();
        int mask = digit.buckets() - 1;
        Arrays.fill(counts, 0, digit.buckets(), 0);
        for (long word = from + digit.word(); word < to; word += SIZE) {
            counts[(int) (region.getLong(word) >>> shift) & mask]++;
        }
    }

    /** Stably distributes entries to buckets. {@code next[b]} is bucket b's next free index from {@code target}. */
    void scatter(long from, long to, Digit digit, long target, int[] next) {
        int shift = digit.shift();
        int mask = digit.buckets() - 1;
        boolean byHigh = digit.word() == 0;
        for (long entry = from; entry < to; entry += SIZE) {
            long high = region.getLong(entry);
            long low = region.getLong(entry + LOW);
            long slot = target + (long) next[(int) ((byHigh ? high : low) >>> shift) & mask]++ * SIZE;
            region.putLong(slot, high);
            region.putLong(slot + LOW, low);
        }
    }

    /** Sorts a range by its windows into the primary area, and returns its start there. */
    long insertionSort(long from, long to) {
        long start = inPrimary(from);
        for (long entry = from; entry < to; entry += SIZE) {
            long high = region.getLong(entry);
            long low = region.getLong(entry + LOW);
            long slot = start + (entry - from);
            for (; slot > start && follows(slot - SIZE, high, low); slot -= SIZE) {
                region.putLong(slot, region.getLong(slot - SIZE));
                region.putLong(slot + LOW, region.getLong(slot - SIZE + LOW));
            }
            region.putLong(slot, high);
            region.putLong(slot + LOW, low);
        }
        return start;
    }

    /** Copies the range to the primary area if it is not there, and returns its start there. */
    long moveToPrimary(long from, long to) {
        if (inPrimary(from) != from) {
            region.put(inPrimary(from), region, from, to - from);
        }
        return inPrimary(from);
    }

    private boolean follows(long entry, long high, long low) {
        long ownHigh = region.getLong(entry);
        return ownHigh != high
                ? Long.compareUnsigned(ownHigh, high) > 0
                : Long.compareUnsigned(region.getLong(entry + LOW), low) > 0;
    }

    boolean ties(long first, long second) {
        return region.getLong(first) == region.getLong(second)
                && (region.getLong(first + LOW) ^ region.getLong(second + LOW)) >>> REFERENCE_BITS == 0;
    }

    boolean keyContinues(long entry) {
        return left(entry) == CONTINUES;
    }

    private long left(long entry) {
        return region.getLong(entry + LOW) >>> REFERENCE_BITS & 0xF;
    }

    /** Marks a tie in the primary area as deferred. Its windows are now useless, so the first one stores the depth. */
    void defer(long from, long to, int depth) {
        for (long entry = from; entry < to; entry += SIZE) {
            region.putLong(entry + LOW, (entry == from ? TIE_STARTS : TIE_CONTINUES) << REFERENCE_BITS | frame(entry));
        }
        region.putLong(from, depth);
    }

    boolean startsTie(long entry) {
        return left(entry) == TIE_STARTS;
    }

    int depthOfTie(long first) {
        return (int) region.getLong(first);
    }

    /** The first offset {@code >= from} that is not in the middle of a deferred tie, but at most {@code end}. */
    long endOfTie(long from, long end) {
        long entry = Math.min(from, end);
        while (entry < end && left(entry) == TIE_CONTINUES) {
            entry += SIZE;
        }
        return entry;
    }
}
