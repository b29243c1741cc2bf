package dev.sortie.key;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Encodes a decimal number exactly, straight from its digits, in time linear in their count. A positive number is taken
 * as 0.ddd times a power of ten, with no zero at either end of the digits:
 *
 * <pre>
 * 80                          zero
 * 81 | exponent (8) | pairs   an exponent below -59
 * 82..F9 | pairs              an exponent from -59 to 60
 * FA | exponent (8) | pairs   an exponent above 60
 * FB                          infinity
 * </pre>
 *
 * <p>A pair of digits p is the byte 2p + 1, or 2p if it is the last. A negative number is its opposite, inverted.
 */
final class Decimals {
    static final int LONGEST_EXPONENT = 18;

    private static final int ZERO = 0x80;
    private static final int TINY = 0x81;
    private static final int HUGE = 0xFA;
    private static final int INFINITY = 0xFB;
    private static final int LEAST_SHORT_EXPONENT = -59;
    private static final long NO_EXPONENT = Long.MIN_VALUE;

    private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
    private static final long ONE_A_PAIR = 0x0001000100010001L;

    private Decimals() {}

    /** Reads {@code [+-] digits [. digits] [e [+-] digits]}, where the point needs a digit on one side, or an infinity. */
    static boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return encodeShort(text, from, to, key) || encodeAny(text, from, to, key);
    }

    /** Gives the same bytes, with no loop, for a number above zero of up to eight digits and a point. Puts nothing for others. */
    static boolean encodeShort(byte[] text, int from, int to, KeyBuffer key) {
        int length = to - from;
        if (length < 1 || length > Long.BYTES || from + Long.BYTES > text.length) {
            return false;
        }
        long values = (Words.get(text, from) ^ Words.repeat('0')) & (-1L >>> (Long.SIZE - length * Byte.SIZE));
        long marks = Words.notDigits(values ^ Words.repeat('0'));
        int point = Math.min(length, Words.first(marks));
        if (marks != 0) {
            long whole = (1L << (point * Byte.SIZE)) - 1;
            if (text[from + point] != '.' || (marks >>> (point * Byte.SIZE)) >>> Byte.SIZE != 0) {
                return false;
            }
            values = (values & whole) | ((values >>> Byte.SIZE) & ~whole);
        }
        if (values == 0) {
            return false;
        }
        int zeros = Words.first(values);
        values >>>= zeros * Byte.SIZE;
        int pairs = (Long.SIZE + 15 - Long.numberOfLeadingZeros(values)) / 16;
        // Each pair's byte is made in 16 bits of its own, and then the four are moved together.
        long bytes = 2 * ((values * 10 + (values >>> Byte.SIZE)) & EVEN_BYTES)
                + (ONE_A_PAIR >>> 16 >>> (Long.SIZE - 16 * pairs));
        bytes = (bytes | bytes >>> Byte.SIZE) & 0x0000FFFF0000FFFFL;
        bytes = (bytes | bytes >>> 16) & 0xFFFFFFFFL;
        key.putWord(bytes << Byte.SIZE | (TINY + 1 - LEAST_SHORT_EXPONENT + point - zeros), 1 + pairs);
        return true;
    }

    static boolean encodeAny(byte[] text, int from, int to, KeyBuffer key) {
        if (from == to) {
            return false;
        }
        boolean negative = text[from] == '-';
        int start = negative || text[from] == '+' ? from + 1 : from;
        int point = skipDigits(text, start, to);
        boolean hasPoint = point < to && text[point] == '.';
        int end = hasPoint ? skipDigits(text, point + 1, to) : point;
        int keyStart = key.length();
        if (end - start == (hasPoint ? 1 : 0)) {
            if (!isInfinity(text, start, to)) {
                return false;
            }
            key.put(INFINITY);
        } else {
            long exponent = end == to ? 0 : exponent(text, end, to);
            if (exponent == NO_EXPONENT) {
                return false;
            }
            if (!putMagnitude(text, start, point, end, exponent, key)) {
                key.put(ZERO);
                return true;
            }
        }
        if (negative) {
            key.invertFrom(keyStart);
        }
        return true;
    }

    /** Puts nothing, and returns false, if all digits are zeros. */
    private static boolean putMagnitude(byte[] text, int start, int point, int end, long exponent, KeyBuffer key) {
        int first = start;
        while (first < end && text[first] <= '0') {
            first++;
        }
        if (first == end) {
            return false;
        }
        int last = end - 1;
        while (text[last] <= '0') {
            last--;
        }
        putExponent(exponent + point - first + (first > point ? 1 : 0), key);
        for (int at = first; at <= last; ) {
            int pair = (text[at] - '0') * 10;
            at += at + 1 == point ? 2 : 1;
            if (at <= last) {
                pair += text[at] - '0';
                at += at + 1 == point ? 2 : 1;
            }
            key.put(2 * pair + (at <= last ? 1 : 0));
        }
        return true;
    }

    private static void putExponent(long exponent, KeyBuffer key) {
        int tag = Math.clamp(TINY + 1 + exponent - LEAST_SHORT_EXPONENT, TINY, HUGE);
        key.put(tag);
        if (tag == TINY || tag == HUGE) {
            key.put(exponent ^ Long.MIN_VALUE, Long.BYTES);
        }
    }

    private static long exponent(byte[] text, int from, int to) {
        if ((text[from] | ' ') != 'e' || from + 1 == to) {
            return NO_EXPONENT;
        }
        int start = text[from + 1] == '-' || text[from + 1] == '+' ? from + 2 : from + 1;
        if (start == to || to - start > LONGEST_EXPONENT || skipDigits(text, start, to) != to) {
            return NO_EXPONENT;
        }
        long exponent = 0;
        for (int at = start; at < to; at++) {
            exponent = exponent * 10 + text[at] - '0';
        }
        return text[from + 1] == '-' ? -exponent : exponent;
    }

    private static boolean isInfinity(byte[] text, int from, int to) {
        if (to - from > "infinity".length()) {
            return false;
        }
        String word = new String(text, from, to - from, UTF_8);
        return word.equalsIgnoreCase("inf") || word.equalsIgnoreCase("infinity") || word.equals("∞");
    }

    static int skipDigits(byte[] text, int from, int to) {
        int at = from;
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return at;
    }

    static boolean isDigit(int character) {
        return (char) (character - '0') < 10;
    }
}
