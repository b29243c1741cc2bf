package dev.sortie.record.reader;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;

/**
 * Spares the sort many of the records that {@code unique} would drop, where it keeps only the first of each group. This is
 * a hash table of the least key so far for as many groups as fit. It compares whole keys, so it never drops a record
 * that is needed, and the sort drops those that it misses. Its worker must pass it the frames in input order.
 *
 * <pre>
 * a slot: key length (4) | group length (4) | key (24), padded with zeros
 * </pre>
 */
final class DuplicateFilter implements AutoCloseable {
    static final int SLOT = 32;
    private static final int MAX_KEY = SLOT - Long.BYTES;
    private static final int MAX_PROBES = 4;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** A miss costs about a fifth of what a hit saves. */
    private static final int MISSES_PER_HIT = 4;

    /** The slots of this many frames are fetched at once, so that their cache misses overlap. */
    private static final int PREFETCH_GROUP = 32;

    private final NativeBuffer table;
    private final int slots;
    private final int[] homes = new int[PREFETCH_GROUP];
    private int keptCount;

    /** The number of further misses after which it gives up. Filling the table has to be allowed for. */
    private long credit;

    /** Takes over {@code table}, whose size must be a power of two and at least one slot. */
    DuplicateFilter(NativeBuffer table) {
        this.table = table;
        this.slots = (int) (table.size() / SLOT);
        this.credit = slots;
        for (long slot = 0; slot < table.size(); slot += SLOT) {
            table.putLong(slot, 0);
        }
    }

    /** Whether it has hit too rarely to be worth its time. */
    boolean hasGivenUp() {
        return credit < 0;
    }

    /** Removes duplicates from the first {@code length} bytes of {@code frames}, and returns the length of the rest. */
    int apply(NativeBuffer frames, int length) {
        int kept = 0;
        keptCount = 0;
        for (int frame = 0; frame < length; ) {
            int count = findHomes(frames, frame, length);
            for (int index = 0; index < count; index++) {
                int size = Frame.size(frames, frame);
                if (isDuplicate(frames, frame, homes[index])) {
                    credit = Math.min(slots, credit + MISSES_PER_HIT);
                } else {
                    frames.put(kept, frames, frame, size);
                    kept += size;
                    keptCount++;
                    credit--;
                }
                frame += size;
            }
        }
        return kept;
    }

    /** The number of frames that {@link #apply} has left. */
    int keptCount() {
        return keptCount;
    }

    /** Hashes the groups of the next frames, prefetches their slots, and returns their number. */
    private int findHomes(NativeBuffer frames, int from, int end) {
        int count = 0;
        for (int frame = from; frame < end && count < PREFETCH_GROUP; frame += Frame.size(frames, frame)) {
            int group = Math.min(Frame.groupLength(frames, frame), MAX_KEY);
            long hash = 0;
            for (int depth = 0; depth < group; depth += Long.BYTES) {
                hash = (hash ^ (hash >>> Integer.SIZE) ^ (Frame.keyWord(frames, frame, depth) & mask(group - depth)))
                        * MIXER;
            }
            homes[count++] = (int) (((hash ^ (hash >>> Integer.SIZE)) * MIXER) >>> Integer.SIZE) & (slots - 1);
        }
        int sum = 0;
        for (int index = 0; index < count; index++) {
            sum += table.getByte((long) homes[index] * SLOT);
        }
        table.keepReads(sum);
        return count;
    }

    /** Whether an earlier frame of the same group is known to sort before this one. If not, this one is noted. */
    private boolean isDuplicate(NativeBuffer frames, int frame, int home) {
        int length = Frame.keyLength(frames, frame);
        int group = Frame.groupLength(frames, frame);
        if (group <= 0 || length > MAX_KEY) {
            return false;
        }
        long first = Frame.keyWord(frames, frame, 0);
        long second = Frame.keyWord(frames, frame, 8);
        long third = Frame.keyWord(frames, frame, 16);
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            long slot = (long) ((home + probe) & (slots - 1)) * SLOT;
            long lengths = table.getLong(slot);
            if (lengths != 0) {
                long a = table.getLong(slot + 8);
                long b = table.getLong(slot + 16);
                long c = table.getLong(slot + 24);
                long others = ((a ^ first) & mask(group))
                        | ((b ^ second) & mask(group - 8))
                        | ((c ^ third) & mask(group - 16));
                if (others != 0 || lengths >>> Integer.SIZE != group) {
                    continue;
                }
                int order = a != first
                        ? Long.compareUnsigned(a, first)
                        : b != second ? Long.compareUnsigned(b, second) : Long.compareUnsigned(c, third);
                if (order < 0 || (order == 0 && (int) lengths <= length)) {
                    return true;
                }
            }
            table.putLong(slot, ((long) group << Integer.SIZE) | length);
            table.putLong(slot + 8, first);
            table.putLong(slot + 16, second);
            table.putLong(slot + 24, third);
            return false;
        }
        return false;
    }

    /** The first {@code bytes} bytes of a big-endian word. Two shifts, as one of 64 bits would do nothing. */
    private static long mask(int bytes) {
        int half = Math.max(0, Math.min(bytes, Long.BYTES)) * Byte.SIZE / 2;
        return ~(-1L >>> half >>> half);
    }

    @Override
    public void close() {
        table.close();
    }
}
