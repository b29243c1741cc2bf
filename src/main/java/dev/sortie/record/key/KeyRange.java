package dev.sortie.record.key;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The encoded keys in {@code [from, to)}. A null {@code to} is beyond all keys. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared with equals.
public record KeyRange(byte[] from, byte @Nullable [] to) {

    /** The least bytes that are greater than all that start with {@code prefix}; null if there are none. */
    public static byte @Nullable [] after(byte[] prefix) {
        for (int last = prefix.length - 1; last >= 0; last--) {
            if (prefix[last] != (byte) 0xFF) {
                byte[] next = Arrays.copyOf(prefix, last + 1);
                next[last]++;
                return next;
            }
        }
        return null;
    }

    public static KeyRange startingWith(byte[] prefix) {
        return new KeyRange(prefix, after(prefix));
    }

    public boolean isEmpty() {
        return to != null && Arrays.compareUnsigned(from, to) >= 0;
    }
}
