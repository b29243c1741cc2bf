package dev.sortie.record.key;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;

/** A growable buffer for the encoded keys of one record. One thread reuses it for every record. */
public final class KeyBuffer {
    private byte[] bytes = new byte[256];
    private int length;
    private int limit = Integer.MAX_VALUE;

    /** Empties the buffer, and limits the next record's keys to {@code newLimit} bytes. */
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

    /** Appends the low {@code count} bytes of {@code value}, big-endian. */
    public void put(long value, int count) {
        putWord(Long.reverseBytes(value << (Long.SIZE - count * Byte.SIZE)), count);
    }

    /** Appends the low {@code count} bytes of {@code word}, little-endian. */
    void putWord(long word, int count) {
        Swar.put(reserve(Long.BYTES), length, word);
        length += count;
    }

    void put(byte[] source, int from, int to) {
        System.arraycopy(source, from, reserve(to - from), length, to - from);
        length += to - from;
    }

    /** Throws RECORD_TOO_LARGE if the keys exceed the limit given to {@link #reset}. */
    public void checkLimit() {
        checkLimit(length);
    }

    void truncate(int newLength) {
        length = newLength;
    }

    /** Inverts all bytes from {@code offset} on, which reverses their sort order. */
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

    void checkLimit(long needed) {
        if (needed > limit) {
            throw ErrorCode.RECORD_TOO_LARGE
                    .because("The keys of this record take more than " + limit + " bytes. Use fewer or shorter keys.")
                    .pastLimit(limit);
        }
    }
}
