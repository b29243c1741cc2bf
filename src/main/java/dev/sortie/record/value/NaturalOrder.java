package dev.sortie.record.value;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Text with its runs of digits by value. A run becomes a {@code 0}, its length and its digits, less leading zeros. */
public final class NaturalOrder {
    private static final int LONG_RUN = 0xFF;

    private NaturalOrder() {}

    /** Bytes in this order. */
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

    /** Enough for the rank of a text of this length, even if each digit stands alone. */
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
