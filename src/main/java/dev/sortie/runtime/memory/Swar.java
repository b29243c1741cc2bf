package dev.sortie.runtime.memory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * SIMD within a register: processes eight bytes at a time in a little-endian {@code long}.
 *
 * <p>Searches return <em>marks</em>: a word with the top bit set in each matching byte. They find zero bytes by
 * subtracting 1 from every byte. The borrow can falsely mark later bytes, so only the first mark is reliable.
 */
public final class Swar {
    private static final VarHandle LITTLE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long TOPS = 0x8080808080808080L;

    private Swar() {}

    public static long get(byte[] bytes, int at) {
        return (long) LITTLE.get(bytes, at);
    }

    public static void put(byte[] bytes, int at, long word) {
        LITTLE.set(bytes, at, word);
    }

    /** Like {@link #get}, but pads with zeros if the array ends within the word. */
    public static long getNearEnd(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES
                ? get(bytes, at)
                : get(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
    }

    /** Keeps the first {@code count} bytes of a word (1 to 8), and clears the rest. */
    public static long firstBytes(long word, int count) {
        return word & (-1L >>> (Long.SIZE - count * Byte.SIZE));
    }

    /** A word that starts with this ASCII text. */
    public static long of(String text) {
        return get(Arrays.copyOf(text.getBytes(US_ASCII), Long.BYTES), 0);
    }

    /** A word with this byte in every place. */
    public static long repeat(int value) {
        return ONES * (value & 0xFF);
    }

    /** Marks the bytes that equal those of the pattern. */
    public static long equal(long word, long pattern) {
        return below(word ^ pattern, 1);
    }

    /** Like {@link #equal}, but every mark is reliable, at the cost of one more operation. */
    public static long allEqual(long word, long pattern) {
        long differing = word ^ pattern;
        return ~(((differing & ~TOPS) + ~TOPS) | differing) & TOPS;
    }

    /** Gathers the marks into eight bits. The multiplication moves each to its own bit of the top byte. */
    public static long bits(long marks) {
        return (marks * 0x0002040810204081L) >>> 56;
    }

    /** Marks the bytes that are less than {@code bound}, which must be at most 128. */
    public static long below(long word, int bound) {
        return (word - ONES * bound) & ~word & TOPS;
    }

    /** Sets at least one bit in each byte that is not an ASCII digit. */
    public static long notDigits(long word) {
        long values = word ^ repeat('0');
        return ((values + repeat(16 - 10)) | values) & repeat(0xF0);
    }

    /**
     * Marks quotes, backslashes and control characters. Each sum carries into a byte's top bit unless the byte matches.
     * The constants are chosen to fit ARM's immediate operands; any other costs four more instructions per iteration.
     */
    public static long jsonSpecials(long word) {
        long low = word & ~TOPS;
        long noQuote = (low ^ repeat('"')) + ~TOPS;
        long noControl = low + repeat(0x80 - ' ');
        // A backslash has the low six bits of a control character.
        long noBackslash = ((word & repeat(0x3F)) ^ repeat('\\' & 0x3F)) + ~TOPS;
        return ~((noQuote & noControl & noBackslash) | word) & TOPS;
    }

    /** The byte index of the first mark, or 8 if there is none. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** The next index of the pattern's byte. The byte must occur, and eight bytes must be readable from there. */
    public static int find(byte[] bytes, int from, long pattern) {
        for (int at = from; ; at += Long.BYTES) {
            long marks = equal(get(bytes, at), pattern);
            if (marks != 0) {
                return at + first(marks);
            }
        }
    }

    /** The next index of the pattern's byte, or {@code to} if none. Eight bytes must be readable from {@code to}. */
    public static int find(byte[] bytes, int from, int to, long pattern) {
        for (int at = from; at < to; at += Long.BYTES) {
            long marks = equal(get(bytes, at), pattern);
            if (marks != 0) {
                return Math.min(to, at + first(marks));
            }
        }
        return to;
    }

    /** Compares two ranges, unsigned. Most keys differ in their first word, which avoids a call. */
    public static int compare(byte[] bytes, int from, int to, byte[] other, int otherFrom, int otherTo) {
        if (Math.min(to - from, otherTo - otherFrom) >= Long.BYTES && get(bytes, from) != get(other, otherFrom)) {
            return Long.compareUnsigned(Long.reverseBytes(get(bytes, from)), Long.reverseBytes(get(other, otherFrom)));
        }
        return Arrays.compareUnsigned(bytes, from, to, other, otherFrom, otherTo);
    }

    /** The number of occurrences of {@code wanted} in {@code [from, to)}. */
    public static int count(byte[] bytes, int from, int to, byte wanted) {
        long pattern = repeat(wanted);
        int count = 0;
        int at = from;
        while (at <= to - Long.BYTES) {
            // Each byte of sums counts the matches in its column. 31 words give at most 248, which fits in one byte.
            long sums = 0;
            int words = Math.min(31, (to - at) / Long.BYTES);
            for (int word = 0; word < words; word++) {
                sums += allEqual(get(bytes, at + word * Long.BYTES), pattern) >>> 7;
            }
            count += (int) ((sums * ONES) >>> 56);
            at += words * Long.BYTES;
        }
        for (; at < to; at++) {
            count += bytes[at] == wanted ? 1 : 0;
        }
        return count;
    }
}
