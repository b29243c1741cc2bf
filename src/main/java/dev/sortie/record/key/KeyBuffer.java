package dev.sortie.record.key;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;

/** The bytes of one record's keys, as they are put together. Used again for each record, by one thread. */
public final class KeyBuffer {
    private byte[] bytes = new byte[256];
    private int length;
    private int limit = Integer.MAX_VALUE;

    /** Empties it for keys that may take up to so many bytes. */
    public void reset(int newLimit) {
        length = 0;
        limit = newLimit;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public void put(int value) {
        reserve(1)[length++] = (byte) value;
    }

    /** Puts the lowest bytes of the value, most significant first. */
    public void put(long value, int count) {
        putWord(Long.reverseBytes(value << (Long.SIZE - count * Byte.SIZE)), count);
    }

    /** Puts the first bytes of a word. */
    void putWord(long word, int count) {
        Swar.put(reserve(Long.BYTES), length, word);
        length += count;
    }

    void put(byte[] source, int from, int to) {
        System.arraycopy(source, from, reserve(to - from), length, to - from);
        length += to - from;
    }

    /** Refuses keys that have grown out of proportion to their record. */
    public void checkLimit() {
        checkLimit(length);
    }

    void truncate(int newLength) {
        length = newLength;
    }

    /** Reverses the order of what was put from this offset on. */
    void invertFrom(int offset) {
        byte[] target = reserve(Long.BYTES);
        for (int at = offset; at < length; at += Long.BYTES) {
            Swar.put(target, at, ~Swar.get(target, at));
        }
    }

    private byte[] reserve(int count) {
        if (length + count > bytes.length) {
            checkLimit(length + count - Long.BYTES);
            bytes = Arrays.copyOf(bytes, length + count + Math.min(length, (limit - length) / 2 + Long.BYTES));
        }
        return bytes;
    }

    /** Refuses keys that would take so many bytes. */
    void checkLimit(long needed) {
        if (needed > limit) {
            throw ErrorCode.RECORD_TOO_LARGE
                    .because("The keys of this record take more than " + limit + " bytes. Use fewer or shorter keys.")
                    .pastLimit(limit);
        }
    }
}
