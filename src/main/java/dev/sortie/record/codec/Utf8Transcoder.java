package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import dev.sortie.record.value.Utf8;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;

/**
 * Reads UTF-16 or UTF-32 as UTF-8, and rejects malformed text with its line number. It takes ASCII in UTF-16 eight characters
 * at a time, which makes it several times as fast as the JDK's decoder and encoder in series.
 */
final class Utf8Transcoder extends BulkInputStream {
    private static final int STEP = 16 << 10;

    /** A caller that reads in larger blocks than this gets the input read in pieces of this size. */
    private static final int LARGE_READ = 512 << 10;

    private static final int INCOMPLETE = -1;
    private static final int MALFORMED = -2;
    private static final long NOT_ASCII = 0xFF80FF80FF80FF80L;

    private final InputStream input;
    private final int unit;
    private final boolean littleEndian;
    private ByteBuffer raw = ByteBuffer.allocate(STEP).limit(0);

    /** A step's output is at most 1.5 times its input, and whole words are written. */
    private final ByteBuffer utf8 = ByteBuffer.allocate(2 * STEP).limit(0);

    private long lineFeeds;
    private long carriageReturns;

    /** {@code input} starts after any byte order mark. It is big-endian unless the name of {@code charset} says otherwise. */
    Utf8Transcoder(InputStream input, Charset charset) {
        this.input = input;
        this.unit = Utf16.unitOf(charset);
        this.littleEndian = charset.name().endsWith("LE");
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (length > 0 && !fill(length)) {
            return -1;
        }
        int count = Math.min(length, utf8.remaining());
        utf8.get(bytes, from, count);
        return count;
    }

    /** Returns false at the end. */
    private boolean fill(int wanted) throws IOException {
        while (!utf8.hasRemaining()) {
            transcode();
            if (!utf8.hasRemaining() && !readMore(wanted)) {
                if (raw.hasRemaining()) {
                    throw malformed();
                }
                return false;
            }
        }
        return true;
    }

    private boolean readMore(int wanted) throws IOException {
        boolean grows = wanted > LARGE_READ && raw.capacity() < LARGE_READ;
        raw = grows ? ByteBuffer.allocate(LARGE_READ).put(raw) : raw.compact();
        int count = input.read(raw.array(), raw.position(), raw.remaining());
        raw.limit(raw.position() + Math.max(0, count)).rewind();
        raw.order(littleEndian ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        return count >= 0;
    }

    private void transcode() {
        byte[] source = raw.array();
        byte[] target = utf8.array();
        int at = raw.position();
        int end = Math.min(raw.limit(), at + STEP);
        int length = 0;
        int point = 0;
        while (point >= 0 && at < end) {
            if (unit == Character.BYTES && at + 2 * Long.BYTES <= end) {
                long first = units(source, at);
                long second = units(source, at + Long.BYTES);
                Swar.put(target, length, lowBytes(first) | lowBytes(second) << Integer.SIZE);
                if (((first | second) & NOT_ASCII) == 0) {
                    at += 2 * Long.BYTES;
                    length += Long.BYTES;
                    continue;
                }
                int ascii = leadingAscii(first) < 4 ? leadingAscii(first) : 4 + leadingAscii(second);
                at += ascii * Character.BYTES;
                length += ascii;
            }
            point = codePointAt(at);
            if (point >= 0) {
                length = Utf8.put(point, target, length);
                at += Math.max(unit, Character.charCount(point) * Character.BYTES);
            }
        }
        raw.position(at);
        utf8.limit(length).rewind();
        lineFeeds += Swar.count(target, 0, length, (byte) '\n');
        // Lines end in a lone carriage return only in text that has no line feeds.
        carriageReturns += lineFeeds > 0 ? 0 : Swar.count(target, 0, length, (byte) '\r');
        if (point == MALFORMED) {
            throw malformed();
        }
    }

    /** Four UTF-16 units, the first in the low bits. */
    private long units(byte[] source, int at) {
        long word = Swar.get(source, at);
        return littleEndian
                ? word
                : (word & 0x00FF00FF00FF00FFL) << Byte.SIZE | (word >>> Byte.SIZE & 0x00FF00FF00FF00FFL);
    }

    /** Packs four units into four bytes, which are right up to the first unit that is not ASCII. */
    private static long lowBytes(long units) {
        long pairs = (units | units >>> Byte.SIZE) & 0x0000FFFF0000FFFFL;
        return (pairs | pairs >>> Character.SIZE) & 0xFFFFFFFFL;
    }

    private static int leadingAscii(long units) {
        return Long.numberOfTrailingZeros(units & NOT_ASCII) / Character.SIZE;
    }

    private int codePointAt(int at) {
        if (at + unit > raw.limit()) {
            return INCOMPLETE;
        }
        int point = unit == Integer.BYTES ? raw.getInt(at) : raw.getChar(at);
        if (unit == Character.BYTES && Character.isHighSurrogate((char) point)) {
            if (at + 2 * unit > raw.limit()) {
                return INCOMPLETE;
            }
            char low = raw.getChar(at + unit);
            return Character.isLowSurrogate(low) ? Character.toCodePoint((char) point, low) : MALFORMED;
        }
        boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
        return Character.isValidCodePoint(point) && !surrogate ? point : MALFORMED;
    }

    private ProblemException malformed() {
        String detail = "The body is in UTF-" + unit * Byte.SIZE
                + ", but here it is cut off or holds half a character. Save it again, best as UTF-8.";
        return ErrorCode.CORRUPT_INPUT.because(detail).atInputLine(1 + (lineFeeds > 0 ? lineFeeds : carriageReturns));
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
