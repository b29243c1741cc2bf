package dev.sortie.runtime.memory;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Looks at eight bytes at a time, in a {@code long} whose lowest byte is the first.
 *
 * <p>A search gives <em>marks</em>: a word with the top bit set in each byte that matched. Subtracting 1 from every byte
 * borrows exactly where a byte is 0, and that borrow can falsely mark later bytes, so only the first mark counts.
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

    /** Like {@link #get}, but for an array that may end within the word. Zeros stand for what it lacks. */
    public static long getNearEnd(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES
                ? get(bytes, at)
                : get(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
    }

    /** Keeps the first bytes of a word, from one to eight. */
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

    /** Like {@link #equal}, but every mark counts. It takes a step more. */
    public static long allEqual(long word, long pattern) {
        long differing = word ^ pattern;
        return ~(((differing & ~TOPS) + ~TOPS) | differing) & TOPS;
    }

    /** Packs marks into eight bits. The multiplication moves each to its own place in the top byte. */
    public static long bits(long marks) {
        return (marks * 0x0002040810204081L) >>> 56;
    }

    /** Marks the bytes under the bound, which is 128 at most. */
    public static long below(long word, int bound) {
        return (word - ONES * bound) & ~word & TOPS;
    }

    /** Sets some bit in each byte that is no ASCII digit. */
    public static long notDigits(long word) {
        long values = word ^ repeat('0');
        return ((values + repeat(16 - 10)) | values) & repeat(0xF0);
    }

    /**
     * Marks quotes, backslashes and control characters. Each sum carries into the top bit unless the byte is one of those. The
     * constants are ones that ARM has within an instruction; any other takes it four more, in every round of a loop.
     */
    public static long jsonSpecials(long word) {
        long low = word & ~TOPS;
        long noQuote = (low ^ repeat('"')) + ~TOPS;
        long noControl = low + repeat(0x80 - ' ');
        // A backslash has the low six bits of a control character.
        long noBackslash = ((word & repeat(0x3F)) ^ repeat('\\' & 0x3F)) + ~TOPS;
        return ~((noQuote & noControl & noBackslash) | word) & TOPS;
    }

    /** The place of the first mark, or 8 if there is none. */
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** Where the pattern's byte next stands. It must occur, with eight readable bytes from there on. */
    public static int find(byte[] bytes, int from, long pattern) {
        for (int at = from; ; at += Long.BYTES) {
            long marks = equal(get(bytes, at), pattern);
            if (marks != 0) {
                return at + first(marks);
            }
        }
    }

    /** Where the pattern's byte next stands, or else the end, from which eight bytes must be readable. */
    public static int find(byte[] bytes, int from, int to, long pattern) {
        for (int at = from; at < to; at += Long.BYTES) {
            long marks = equal(get(bytes, at), pattern);
            if (marks != 0) {
                return Math.min(to, at + first(marks));
            }
        }
        return to;
    }

    /** Compares a stretch with an array, unsigned. Most differ in their first word, which spares them a call. */
    public static int compare(byte[] bytes, int from, int length, byte[] other) {
        if (Math.min(length, other.length) >= Long.BYTES && get(bytes, from) != get(other, 0)) {
            return Long.compareUnsigned(Long.reverseBytes(get(bytes, from)), Long.reverseBytes(get(other, 0)));
        }
        return Arrays.compareUnsigned(bytes, from, from + length, other, 0, other.length);
    }

    /** How often the byte occurs in a stretch. */
    public static int count(byte[] bytes, int from, int to, byte wanted) {
        long pattern = repeat(wanted);
        int count = 0;
        int at = from;
        while (at <= to - Long.BYTES) {
            // Each byte of the sum counts its own place. After 31 words their total still fits one byte.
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
