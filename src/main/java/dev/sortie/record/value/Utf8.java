package dev.sortie.record.value;

/** Writes UTF-8 into an array, without the objects that the JDK's encoder needs. */
public final class Utf8 {
    private Utf8() {}

    /** Returns the offset after the code point. A surrogate is encoded like any other. */
    public static int put(int point, byte[] target, int from) {
        int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        int at = from;
        target[at++] = (byte) (following == 0 ? point : (0xFF80 >> following) | (point >> (6 * following)));
        while (following-- > 0) {
            target[at++] = (byte) (0x80 | ((point >> (6 * following)) & 0x3F));
        }
        return at;
    }
}
