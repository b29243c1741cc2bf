package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.memory.Swar;

/**
 * A record with its key, in the same layout in memory, in run files and between replicas.
 *
 * <pre>
 * size (4) | key length (4) | position (8) | key | record
 * </pre>
 *
 * <p>The size includes the header. If the top bit of the key length is set, the key is a prefix of the record and is
 * not stored separately. The position is the record's offset in the input. Frames are ordered by key, then position,
 * so no two are equal and every sort is stable. Methods take a buffer and the frame's offset in it.
 */
public final class Frame {
    public static final int HEADER = 16;

    /** The number of parts that positions can tell apart. */
    public static final int MAX_PARTS = 1 << 15;

    private static final int KEY_LENGTH = 4;
    private static final int POSITION = 8;
    private static final int KEY_IN_RECORD = Integer.MIN_VALUE;

    /** A position is {@code part << OFFSET_BITS | offset}, where offset is the record's byte offset in its part. */
    private static final int OFFSET_BITS = 48;

    private Frame() {}

    public static long firstPosition(int part) {
        return (long) part << OFFSET_BITS;
    }

    public static void putHeader(
            NativeBuffer region, long frame, int size, int keyLength, boolean keyInRecord, long position) {
        region.putLong(frame, size | (long) (keyInRecord ? keyLength | KEY_IN_RECORD : keyLength) << Integer.SIZE);
        region.putLong(frame + POSITION, position);
    }

    public static int size(NativeBuffer region, long frame) {
        return region.getInt(frame);
    }

    public static int keyLength(NativeBuffer region, long frame) {
        return region.getInt(frame + KEY_LENGTH) & ~KEY_IN_RECORD;
    }

    public static long position(NativeBuffer region, long frame) {
        return region.getLong(frame + POSITION);
    }

    public static void putPosition(NativeBuffer region, long frame, long position) {
        region.putLong(frame + POSITION, position);
    }

    /** The offset of the record from the start of the frame. */
    public static int recordOffset(NativeBuffer region, long frame) {
        return HEADER + Math.max(0, region.getInt(frame + KEY_LENGTH));
    }

    public static int recordLength(NativeBuffer region, long frame) {
        return size(region, frame) - recordOffset(region, frame);
    }

    /** The key bytes {@code [depth, depth + 8)} as a big-endian word, padded with zeros past the key's end. */
    public static long keyWord(NativeBuffer region, long frame, int depth) {
        int length = keyLength(region, frame);
        int present = Math.min(Math.max(length - depth, 0), Long.BYTES);
        long word = Long.reverseBytes(region.getLong(frame + HEADER + Math.min(depth, length)));
        return word & ~(-1L >>> (4 * present) >>> (4 * present));
    }

    /** The first index in {@code [from, to)} where two keys differ, or else the least of {@code to} and their lengths. */
    public static int mismatch(NativeBuffer region, long first, long second, int from, int to) {
        int end = Math.min(to, Math.min(keyLength(region, first), keyLength(region, second)));
        for (int depth = from; depth < end; depth += Long.BYTES) {
            long difference = region.getLong(first + HEADER + depth) ^ region.getLong(second + HEADER + depth);
            if (difference != 0) {
                return Math.min(end, depth + Swar.first(difference));
            }
        }
        return end;
    }

    /** Compares by key, then by position. The first {@code depth} key bytes are assumed to be equal. */
    public static int compare(NativeBuffer region, long first, long second, int depth) {
        int at = mismatch(region, first, second, depth, Integer.MAX_VALUE);
        int firstLength = keyLength(region, first);
        int secondLength = keyLength(region, second);
        if (at < firstLength && at < secondLength) {
            return Byte.compareUnsigned(region.getByte(first + HEADER + at), region.getByte(second + HEADER + at));
        }
        return firstLength != secondLength
                ? firstLength - secondLength
                : Long.compare(position(region, first), position(region, second));
    }

    /** Whether {@code frame <= bound}, or with {@code wholeGroup} is a duplicate of it. */
    public static boolean isAtOrBefore(NativeBuffer region, long frame, long bound, boolean wholeGroup) {
        return compare(region, frame, bound, 0) <= 0 || (wholeGroup && sameGroup(region, frame, bound));
    }

    /**
     * The first of the sorted frames in {@code [from, to)} that is not {@linkplain #isAtOrBefore at or before} the bound, or
     * {@code to}. Until it is near, it compares only every {@code stride}th frame, as skipping is cheaper.
     */
    public static long skipThrough(
            NativeBuffer region, long from, long to, long bound, boolean wholeGroup, int stride) {
        long first = from;
        while (first < to) {
            long probe = first;
            for (int step = 1; step < stride && probe < to; step++) {
                probe += size(region, probe);
            }
            if (probe >= to || !isAtOrBefore(region, probe, bound, wholeGroup)) {
                while (first < probe && isAtOrBefore(region, first, bound, wholeGroup)) {
                    first += size(region, first);
                }
                return first;
            }
            first = probe + size(region, probe);
        }
        return first;
    }

    /** With {@code unique}: the length of the key prefix that identifies the group, or -1 if always kept. */
    public static int groupLength(NativeBuffer region, long frame) {
        int length = keyLength(region, frame);
        if (region.getInt(frame + KEY_LENGTH) < 0) {
            return length;
        }
        int stored = storedGroupLength(region, frame);
        return stored <= 0 ? -1 : stored;
    }

    /** With keys that only group: the length of their encodings, after which those of {@code by} begin. */
    public static int groupOnlyLength(NativeBuffer region, long frame) {
        return Math.abs(storedGroupLength(region, frame));
    }

    private static int storedGroupLength(NativeBuffer region, long frame) {
        return Integer.reverseBytes(region.getInt(frame + HEADER + keyLength(region, frame) - Integer.BYTES));
    }

    /** With {@code unique}: whether two frames are duplicates of each other. */
    public static boolean sameGroup(NativeBuffer region, long first, long second) {
        int length = groupLength(region, first);
        return length == groupLength(region, second)
                && length >= 0
                && mismatch(region, first, second, 0, length) == length;
    }
}
