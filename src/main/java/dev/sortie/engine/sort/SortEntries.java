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
 * has the window "cde" and 3 bytes left. Entries compare as two unsigned words, without their offsets. If two tie,
 * either their keys are equal and they keep their order, or their keys continue and need a deeper window.
 *
 * <p>The entries have a <em>primary</em> and a <em>scratch</em> area, and each pass moves a range to the other one.
 * Ranges are indexes {@code [from, to)}, and those of the scratch area follow the primary ones. They are on the heap,
 * where the JIT makes the passes a third faster, and one worker reuses them.
 */
final class SortEntries {
    /** The bytes for each entry in both areas together. */
    static final int SPACE = 4 * Long.BYTES;

    static final int REFERENCE_BITS = 36;
    static final int WINDOW = 11;

    /** The number of keys that are sampled to guess the common prefix of a range. */
    static final int SAMPLE = 16;

    private static final long REFERENCE = (1L << REFERENCE_BITS) - 1;
    private static final int CONTINUES = WINDOW + 1;

    /** By the number of bytes left, the bits of each word that are key bytes. */
    private static final long[] HIGH_MASKS = masks(0, Long.BYTES);

    private static final long[] LOW_MASKS = masks(Long.BYTES, WINDOW);

    private static final int PREFETCH_GROUP = 32;

    private final NativeBuffer region;
    private long[] words = {};
    private int capacity;

    /** For frames in {@code region}. */
    SortEntries(NativeBuffer region) {
        this.region = region;
    }

    /** Makes room for at least {@code count} entries, and forgets all. */
    void allocate(int count) {
        if (count > capacity) {
            words = new long[count * (SPACE / Long.BYTES)];
            capacity = count;
        }
    }

    private static long[] masks(int from, int to) {
        long[] masks = new long[CONTINUES + 1];
        for (int left = from + 1; left < masks.length; left++) {
            masks[left] = -1L << (Long.SIZE - Byte.SIZE * (Math.min(left, to) - from));
        }
        return masks;
    }

    /** Some bits of an entry's two words, none of which belongs to the offset. */
    record Bits(long high, long low) {
        static final Bits ALL = new Bits(-1, ~REFERENCE);

        int count() {
            return Long.bitCount(high) + Long.bitCount(low);
        }

        boolean isNone() {
            return (high | low) == 0;
        }

        Bits without(Bits other) {
            return new Bits(high & ~other.high, low & ~other.low);
        }

        /** The digit that starts at the highest of these bits, and spans at most {@code maxBits}. */
        Digit highestDigit(int maxBits) {
            long bits = high != 0 ? high : low;
            int top = Long.SIZE - Long.numberOfLeadingZeros(bits);
            int shift = Long.numberOfTrailingZeros(bits & (-1L << Math.max(0, top - maxBits)));
            return new Digit(high != 0 ? 0 : 1, shift, 1 << (top - shift));
        }

        Bits below(Digit digit) {
            long lower = (1L << digit.shift()) - 1;
            return digit.word() == 0 ? new Bits(high & lower, low) : new Bits(0, low & lower);
        }
    }

    /** The bucket of an entry is {@code (w >>> shift) % buckets}, where {@code w} is its high (0) or low (1) word. */
    record Digit(int word, int shift, int buckets) {}

    int capacity() {
        return capacity;
    }

    /** The corresponding index in the other area. */
    int inOtherArea(int entry) {
        return entry < capacity ? entry + capacity : entry - capacity;
    }

    private long high(int entry) {
        return words[2 * entry];
    }

    private long low(int entry) {
        return words[2 * entry + 1];
    }

    private void set(int entry, long high, long low) {
        words[2 * entry] = high;
        words[2 * entry + 1] = low;
    }

    long frame(int entry) {
        return low(entry) & REFERENCE;
    }

    /** Like {@link #frame}, for a caller that copies the frames of {@code [0, count)} in turn. It prefetches them. */
    long frameToCopy(int entry, int count) {
        if (entry % PREFETCH_GROUP == 0) {
            prefetch(entry, Math.min(count, entry + PREFETCH_GROUP));
        }
        return frame(entry);
    }

    private void prefetch(int from, int to) {
        long last = region.size();
        int sum = 0;
        for (int entry = from; entry < to; entry++) {
            long frame = frame(entry);
            sum += region.getByte(frame) + region.getByte(Math.min(frame + NativeBuffer.CACHE_LINE, last));
        }
        region.keepReads(sum);
    }

    /** Makes an entry refer to another frame, and leaves its window undefined. */
    void refer(int entry, long frame) {
        set(entry, 0, frame);
    }

    /** Creates the entries for the frames in {@code [firstFrame, end)}. Returns their number, or -1 if they do not fit. */
    int create(long firstFrame, long end, int depth) {
        int entry = 0;
        for (long frame = firstFrame; frame < end; frame += Frame.size(region, frame)) {
            if (entry == capacity) {
                return -1;
            }
            load(entry++, frame, depth);
        }
        return entry;
    }

    /** Loads the window at {@code depth}, which the key may not be shorter than. */
    void load(int entry, long frame, int depth) {
        int left = Math.min(Frame.keyLength(region, frame) - depth, CONTINUES);
        long key = frame + Frame.HEADER + depth;
        long high = Long.reverseBytes(region.getLong(key));
        long low = Long.reverseBytes(region.getLong(key + Long.BYTES));
        set(entry, high & HIGH_MASKS[left], (low & LOW_MASKS[left]) | (long) left << REFERENCE_BITS | frame);
    }

    void reload(int from, int to, int depth) {
        for (int entry = from; entry < to; entry++) {
            load(entry, frame(entry), depth);
        }
    }

    /** Whether the first {@code count} entries are already sorted. Unsorted input usually fails within a few. */
    boolean inOrder(int count, int depth) {
        for (int entry = 1; entry < count; entry++) {
            boolean outOfOrder = agree(entry - 1, entry, Bits.ALL)
                    ? keyContinues(entry) && Frame.compare(region, frame(entry - 1), frame(entry), depth + WINDOW) > 0
                    : follows(entry - 1, high(entry), low(entry));
            if (outOfOrder) {
                return false;
            }
        }
        return true;
    }

    /** Estimates the common prefix length of the range, known to be at least {@code depth}. Exact for small ranges. */
    int guessCommonPrefix(int from, int to, int depth) {
        return commonPrefix(from, to, Math.max(1, (to - from) / SAMPLE), depth, Integer.MAX_VALUE);
    }

    /** The common prefix length of every {@code step}th key in the range, clamped to {@code [depth, most]}. */
    int commonPrefix(int from, int to, int step, int depth, int most) {
        long model = frame(from);
        int common = most;
        for (int entry = from + step; entry < to && common > depth; entry += step) {
            common = Frame.mismatch(region, model, frame(entry), depth, common);
        }
        return common;
    }

    /** The bits in which the entries of a range differ. */
    Bits difference(int from, int to) {
        long modelHigh = high(from);
        long modelLow = low(from);
        long high = 0;
        long low = 0;
        for (int entry = from; entry < to; entry++) {
            high |= high(entry) ^ modelHigh;
            low |= low(entry) ^ modelLow;
        }
        return new Bits(high, low & ~REFERENCE);
    }

    void histogram(int from, int to, Digit digit, int[] counts) {
        int word = digit.word();
        int shift = digit.shift();
        int mask = digit.buckets() - 1;
        Arrays.fill(counts, 0, digit.buckets(), 0);
        for (int entry = from; entry < to; entry++) {
            counts[(int) (words[2 * entry + word] >>> shift) & mask]++;
        }
    }

    /** Stably distributes a range to buckets in the other area. {@code next[b]} is bucket b's next free place in it. */
    void scatter(int from, int to, Digit digit, int[] next) {
        int target = inOtherArea(from);
        int shift = digit.shift();
        int mask = digit.buckets() - 1;
        boolean byHigh = digit.word() == 0;
        for (int entry = from; entry < to; entry++) {
            long high = high(entry);
            long low = low(entry);
            set(target + next[(int) ((byHigh ? high : low) >>> shift) & mask]++, high, low);
        }
    }

    /** Copies the range to the primary area if it is not there. */
    void moveToPrimary(int from, int to) {
        if (from >= capacity) {
            System.arraycopy(words, 2 * from, words, 2 * inOtherArea(from), 2 * (to - from));
        }
    }

    /** Sorts a range by its windows, and returns whether there may be a tie. */
    boolean insertionSort(int from, int to) {
        boolean tied = false;
        for (int entry = from + 1; entry < to; entry++) {
            long high = high(entry);
            long low = low(entry);
            int slot = entry;
            for (; slot > from && follows(slot - 1, high, low); slot--) {
                set(slot, high(slot - 1), low(slot - 1));
            }
            tied |= slot > from && high(slot - 1) == high;
            set(slot, high, low);
        }
        return tied;
    }

    private boolean follows(int entry, long high, long low) {
        return high(entry) != high
                ? Long.compareUnsigned(high(entry), high) > 0
                : Long.compareUnsigned(low(entry), low | REFERENCE) > 0;
    }

    /** The first entry that agrees with the next one in these bits, or {@code to}. */
    int nextGroup(int from, int to, Bits bits) {
        for (int entry = from + 1; entry < to; entry++) {
            if (agree(entry - 1, entry, bits)) {
                return entry - 1;
            }
        }
        return to;
    }

    /** The first entry that does not agree with the two at {@code group} in these bits, or {@code to}. */
    int endOfGroup(int group, int to, Bits bits) {
        int entry = group + 2;
        while (entry < to && agree(group, entry, bits)) {
            entry++;
        }
        return entry;
    }

    private boolean agree(int first, int second, Bits bits) {
        return (((high(first) ^ high(second)) & bits.high()) | ((low(first) ^ low(second)) & bits.low())) == 0;
    }

    /** Whether any key may continue, in a range that has the entry {@code member} and these differing bits. */
    boolean anyContinues(int member, Bits differing) {
        return ((low(member) | differing.low()) >>> REFERENCE_BITS & CONTINUES) == CONTINUES;
    }

    boolean keyContinues(int entry) {
        return (low(entry) >>> REFERENCE_BITS & 0xF) == CONTINUES;
    }
}
