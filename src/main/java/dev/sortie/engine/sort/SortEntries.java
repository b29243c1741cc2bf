package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;

/**
 * The entries of a batch, and the passes that a radix sort makes over a range of them.
 *
 * <pre>
 * high word: key bytes 0..7 | low word: key bytes 8..10, bytes left (4 bits), the frame's offset (36 bits)
 * </pre>
 *
 * <p>The key bytes are a window on the key, from a depth that the sorter keeps track of, padded with zeros. "Bytes left"
 * counts from that depth, and stops at 12: the key goes on. So entries compare as two unsigned words, and those that
 * differ only in their offset are either equal keys, in input order, or need a deeper window.
 *
 * <p>There is room for the entries twice, at <em>home</em> and <em>away</em>, and each pass moves them across. Ranges
 * are offsets in the region. Threads may work on separate ranges at once.
 */
final class SortEntries {
    static final int SIZE = 16;
    static final int REFERENCE_BITS = 36;
    static final int WINDOW = 11;

    private static final int LOW = Long.BYTES;
    private static final long REFERENCE = (1L << REFERENCE_BITS) - 1;
    private static final long CONTINUES = WINDOW + 1;

    /** In place of "bytes left": the first entry of a tie that has been put off, and any other of it. */
    private static final long TIE_STARTS = CONTINUES + 1;

    private static final long TIE_CONTINUES = CONTINUES + 2;
    private static final long LOW_KEY_BYTES = 0xFFFFFFL << 40;

    /** How many keys of a range are looked at to guess the prefix that all share. */
    static final int SAMPLE = 16;

    /** The bytes of the entries whose frames are fetched into the cache together. */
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

        /** The most significant bits that differ, up to so many. */
        Digit digit(int maxBits) {
            long bits = high != 0 ? high : low;
            int top = Long.SIZE - Long.numberOfLeadingZeros(bits);
            int shift = Math.max(top - maxBits, Long.numberOfTrailingZeros(bits));
            return new Digit(high != 0 ? 0 : LOW, shift, 1 << (top - shift));
        }
    }

    /** Some bits of one of an entry's words, which choose among so many buckets. */
    record Digit(int word, int shift, int buckets) {}

    int count() {
        return count;
    }

    /** Where an entry is at home. */
    long at(int index) {
        return primary + (long) index * SIZE;
    }

    int indexOf(long entry) {
        return (int) ((entry - primary) / SIZE);
    }

    /** The same place on the other side. */
    long inOtherArea(long entry) {
        return entry < at(count) ? entry + (long) count * SIZE : entry - (long) count * SIZE;
    }

    private long inPrimary(long entry) {
        return entry < at(count) ? entry : inOtherArea(entry);
    }

    long frame(long entry) {
        return region.getLong(entry + LOW) & REFERENCE;
    }

    /** Makes the entries of consecutive frames, with windows at depth 0. */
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

    /** Whether the input was sorted already. Most that is not shows it within a few entries. */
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

    /** Whether a range whose keys agree up to a depth needs no sorting, as when they are equal. */
    boolean framesInOrder(long from, long to, int depth) {
        long entry = from + SIZE;
        while (entry < to && Frame.compare(region, frame(entry - SIZE), frame(entry), depth) < 0) {
            entry += SIZE;
        }
        return entry >= to;
    }

    /** How far the keys of a range, which agree up to a depth, probably agree. Exact if the range is small. */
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
     * Moves the windows of a range to a new depth, checking that the keys agree with a model's from the old one to there.
     *
     * @return how far they all agree; if that is short of the new depth, the windows are of no use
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
     * Reads a byte from each cache line of the frames, from their start to so much further on. Nothing waits for these
     * reads, so the processor overlaps their cache misses, which the real work would suffer one by one.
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

    /** Deals entries into buckets, keeping their order. Each bucket's next place, counted from the target, advances. */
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

    /** Sorts a range by its windows, and leaves it at home. Gives its start there. */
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

    /** Gives the range's start there. */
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

    /** Marks a range at home whose windows tie at this depth. They tell nothing any more, so the first takes the depth. */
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

    /** The first place from here on that is not inside a tie that has been put off, or else the end. */
    long endOfTie(long from, long end) {
        long entry = Math.min(from, end);
        while (entry < end && left(entry) == TIE_CONTINUES) {
            entry += SIZE;
        }
        return entry;
    }
}
