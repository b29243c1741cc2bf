package dev.sortie.record.value;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Natural order, in which digits compare by value: {@code file9 < file10}. Each run of digits, without its leading zeros,
 * is encoded as {@code '0' | length | digits}.
 */
public final class NaturalOrder {
    private static final int LONG_RUN = 0xFF;

    private NaturalOrder() {}

    /** Bytes whose unsigned order is the natural order. */
    public static byte[] rank(byte[] text, int from, int to) {
        ByteBuffer rank = allocate(to - from);
        ByteCursor cursor = new ByteCursor(text, from, to);
        while (!cursor.atEnd()) {
            if (cursor.digits() == 0) {
                rank.put(text[cursor.at++]);
            } else {
                putRun(cursor, rank);
            }
        }
        return written(rank);
    }

    /** A buffer for the worst case, in which every second byte is a digit and grows to three bytes. */
    static ByteBuffer allocate(int length) {
        return ByteBuffer.allocate(2 * length + 2);
    }

    static byte[] written(ByteBuffer rank) {
        return Arrays.copyOfRange(rank.array(), rank.arrayOffset(), rank.position());
    }

    static void putRun(ByteCursor cursor, ByteBuffer rank) {
        while (cursor.peek() == '0') {
            cursor.at++;
        }
        int digits = cursor.digits();
        rank.put((byte) '0').put((byte) Math.min(digits, LONG_RUN));
        if (digits >= LONG_RUN) {
            rank.putInt(digits);
        }
        rank.put(cursor.text, cursor.at, digits);
        cursor.at += digits;
    }
}
