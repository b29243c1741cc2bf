package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.runtime.memory.Swar;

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
 * <p>A pair of digits p is the byte 2p + 1, or 2p if it is the last, so no encoding is a prefix of another. For example,
 * 12.5 is 0.125 * 10^2, and becomes BF 19 64. A negative number is its absolute value with all bits inverted.
 */
final class DecimalEncoder {
    static final int MAX_EXPONENT_DIGITS = 18;

    private static final int ZERO = 0x80;
    private static final int TINY = 0x81;
    private static final int HUGE = 0xFA;
    private static final int INFINITY = 0xFB;
    private static final int MIN_SHORT_EXPONENT = -59;
    private static final long NO_EXPONENT = Long.MIN_VALUE;

    private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
    private static final long ONE_PER_PAIR = 0x0001000100010001L;

    private DecimalEncoder() {}

    /** Reads {@code [+-] digits [. digits] [e [+-] digits]}, where the point needs a digit on one side, or an infinity. */
    static boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return encodeShort(text, from, to, key) || encodeAny(text, from, to, key);
    }

    /** The fast path, without loops, for a positive number of at most eight bytes. Otherwise writes nothing. */
    static boolean encodeShort(byte[] text, int from, int to, KeyBuffer key) {
        int length = to - from;
        if (length < 1 || length > Long.BYTES) {
            return false;
        }
        long values = Swar.firstBytes(Swar.getNearEnd(text, from) ^ Swar.repeat('0'), length);
        long marks = Swar.notDigits(values ^ Swar.repeat('0'));
        int point = Math.min(length, Swar.first(marks));
        if (marks != 0) {
            if (text[from + point] != '.' || (marks >>> (point * Byte.SIZE)) >>> Byte.SIZE != 0) {
                return false;
            }
            values = withoutByte(values, values >>> Byte.SIZE, point);
        }
        if (values == 0) {
            return false;
        }
        int zeros = Swar.first(values);
        values >>>= zeros * Byte.SIZE;
        int pairs = (Long.SIZE + 15 - Long.numberOfLeadingZeros(values)) / 16;
        int tag = TINY + 1 - MIN_SHORT_EXPONENT + point - zeros;
        key.putWord(pairBytes(values, pairs - 1) << Byte.SIZE | tag, 1 + pairs);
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

    /** Writes the exponent and digit pairs. If all digits are zero, writes nothing and returns false. */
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
            int beforePoint = point >= at && point < last ? Math.min(point - at, Long.BYTES) : Long.BYTES;
            long digits = Swar.getNearEnd(text, at);
            if (beforePoint < Long.BYTES) {
                digits = withoutByte(digits, Swar.getNearEnd(text, ++at), beforePoint);
            }
            int count = Math.min(Long.BYTES, last + 1 - at);
            at += count;
            int pairs = (count + 1) / 2;
            long values = Swar.firstBytes(digits ^ Swar.repeat('0'), count);
            key.putWord(pairBytes(values, at <= last ? pairs : pairs - 1), pairs);
        }
        return true;
    }

    /** Removes byte {@code place} from {@code word}. {@code later} is the word that starts one byte further on. */
    private static long withoutByte(long word, long later, int place) {
        long before = (1L << (place * Byte.SIZE)) - 1;
        return (word & before) | (later & ~before);
    }

    /** Encodes eight digit values, one per byte, as four pair bytes. The first {@code notLast} pairs get the + 1. */
    private static long pairBytes(long values, int notLast) {
        // Compute each pair in its own 16-bit lane, then pack the four lanes into four bytes.
        long bytes = 2 * ((values * 10 + (values >>> Byte.SIZE)) & EVEN_BYTES)
                + (notLast == 0 ? 0 : ONE_PER_PAIR >>> (Long.SIZE - 16 * notLast));
        bytes = (bytes | bytes >>> Byte.SIZE) & 0x0000FFFF0000FFFFL;
        return (bytes | bytes >>> 16) & 0xFFFFFFFFL;
    }

    private static void putExponent(long exponent, KeyBuffer key) {
        int tag = Math.clamp(TINY + 1 + exponent - MIN_SHORT_EXPONENT, TINY, HUGE);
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
        if (start == to || to - start > MAX_EXPONENT_DIGITS || skipDigits(text, start, to) != to) {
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
        for (int at = from; at < to; at += Long.BYTES) {
            long marks = Swar.notDigits(Swar.getNearEnd(text, at));
            if (marks != 0) {
                return Math.min(to, at + Swar.first(marks));
            }
        }
        return to;
    }

    static boolean isDigit(int character) {
        return (char) (character - '0') < 10;
    }
}
