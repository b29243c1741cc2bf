package dev.sortie.record.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.memory.Swar;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts one JSON array, or a sequence of values, to one value per line, dropping white space between tokens. It only
 * finds where each value ends; {@link JsonScanner} validates the values.
 *
 * <p>Errors must name the input's line, so each input line break is written as a blank line after the value that held it.
 * The number of blank lines before a value is then the number of input lines before it.
 *
 * <p>A structural error, such as an unclosed bracket, must not be reported before the errors of earlier values, which other
 * threads may still be scanning. So it is written into the stream as a last line: the partial value, a CR and the message.
 * No other line contains a CR, and {@link #errorIn} reads it back.
 */
public final class NdjsonConverter extends BulkInputStream {
    /** The byte before each record of a JSON text sequence (RFC 7464). */
    public static final byte RECORD_SEPARATOR = 0x1E;

    private static final int BUFFER = 16 << 10;

    private static final long SPACES = Swar.repeat(' ');
    private static final long QUOTES = Swar.repeat('"');
    private static final long BACKSLASHES = Swar.repeat('\\');

    /** Spare room in the output buffer for an error message, the longest output that one input byte can cause. */
    private static final int ROOM = 1024;

    private static final String CUT_OFF = "The JSON ends before all that it opens is closed. Send the whole file.";

    private enum State {
        START,
        /** In the document around the array that {@code root} names. */
        ENVELOPE,
        SEQUENCE,
        FIRST_ELEMENT,
        LATER_ELEMENT,
        AFTER_ARRAY,
        END
    }

    private final InputStream source;
    private final @Nullable JsonEnvelope envelope;

    /** Whether the source is known to be truncated, so that a number at its end may be incomplete. */
    private final boolean cut;

    private final byte[] input = new byte[BUFFER + Long.BYTES];
    private final byte[] output = new byte[BUFFER + ROOM];
    private int inputAt;
    private int inputEnd;
    private int outputAt;
    private int outputEnd;

    private State state;
    private long depth;
    private long lineBreaks;
    private boolean inValue;
    private boolean inString;
    private boolean escaped;
    private boolean afterCarriageReturn;
    private boolean afterSpace;

    /** Whether the last token was a number or literal. A space is kept between two, so {@code 1 2} stays invalid. */
    private boolean afterWord;

    /** {@code root} is the path of the array of records; empty if the source is that array or a sequence of values. */
    public NdjsonConverter(InputStream source, List<String> root) {
        this(source, root, false);
    }

    private NdjsonConverter(InputStream source, List<String> root, boolean cut) {
        this.cut = cut;
        this.source = source;
        this.envelope = root.isEmpty() ? null : new JsonEnvelope(root);
        this.state = root.isEmpty() ? State.START : State.ENVELOPE;
    }

    /** Converts a truncated source, leaving out its incomplete last value. */
    public static InputStream upToCut(InputStream source, List<String> root) throws IOException {
        String lines = new String(new NdjsonConverter(source, root, true).readAllBytes(), ISO_8859_1);
        int error = lines.indexOf("\r" + CUT_OFF);
        int length = error < 0 ? lines.length() : lines.lastIndexOf('\n', error) + 1;
        return new ByteArrayInputStream(lines.getBytes(ISO_8859_1), 0, length);
    }

    /** The error message in the output line {@code [from, to)}, or null if it has none. */
    public static @Nullable String errorIn(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\r') {
                return new String(bytes, at + 1, to - at - 1, UTF_8);
            }
        }
        return null;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (outputAt == outputEnd) {
            outputAt = 0;
            outputEnd = 0;
            while (outputEnd < BUFFER && state != State.END) {
                step();
            }
        }
        if (outputAt >= outputEnd) {
            return -1;
        }
        int count = Math.min(length, outputEnd - outputAt);
        System.arraycopy(output, outputAt, bytes, from, count);
        outputAt += count;
        return count;
    }

    private void step() throws IOException {
        if (lineBreaks > 0 && !inValue) {
            lineBreaks--;
            put('\n');
        } else if (inputAt == inputEnd) {
            refill();
        } else if (inString) {
            takeInString(input[inputAt++]);
        } else if (envelope != null && envelope.isInString()) {
            envelope.take(input[inputAt++]);
        } else {
            take(input[inputAt++]);
        }
        if (depth > 0 && !escaped && !afterCarriageReturn && state != State.END) {
            copyPlainStretch();
        }
    }

    private void refill() throws IOException {
        int count = source.read(input, 0, BUFFER);
        inputAt = 0;
        inputEnd = Math.max(0, count);
        boolean inEnvelope = envelope != null && envelope.isOpen();
        if (count < 0 && (inString || depth > 0 || inArray() || inEnvelope || (cut && inValue))) {
            fail(CUT_OFF);
        } else if (count < 0) {
            endValue();
            state = State.END;
        }
    }

    /**
     * The fast path inside a value, which copies eight bytes at a time. It leaves to {@link #step} the end of a buffer, the
     * bracket that closes the value, a CR, and escapes and control characters in strings.
     */
    private void copyPlainStretch() {
        int at = inputAt;
        int written = outputEnd;
        int end = Math.min(inputEnd, at + BUFFER - written);
        while (at < end) {
            long word = Swar.get(input, at);
            byte character = (byte) word;
            if (inString) {
                long marks = Swar.equal(word, QUOTES) | Swar.equal(word, BACKSLASHES) | Swar.below(word, ' ');
                int plain = Math.min(Swar.first(marks), end - at);
                Swar.put(output, written, word);
                at += plain;
                written += plain;
                if (plain == Long.BYTES) {
                    continue;
                } else if (at == end || input[at] != '"') {
                    break;
                }
                inString = false;
                output[written++] = input[at++];
            } else if (character == ' ' || character == '\n' || character == '\t') {
                lineBreaks += character == '\n' ? 1 : 0;
                afterSpace = true;
                at = Math.min(end, at + 1 + Swar.first((word ^ SPACES) >>> Byte.SIZE | 1L << 56));
            } else if (character == '\r' || (depth == 1 && (character | ' ') == '}')) {
                break;
            } else {
                written = copyToken(character, written);
                at++;
            }
        }
        inputAt = at;
        outputEnd = written;
    }

    private void takeInString(byte character) {
        if (character == '\n' || character == '\r') {
            fail("A string in this JSON value is not closed on its line. Fix it.");
        } else {
            put(character);
            inString = escaped || character != '"';
            escaped = !escaped && character == '\\';
        }
    }

    private void take(byte character) {
        boolean breaks = character == '\r' || (character == '\n' && !afterCarriageReturn);
        afterCarriageReturn = character == '\r';
        boolean separates = character == RECORD_SEPARATOR && depth == 0 && !inArray();
        if (character == ' ' || character == '\t' || character == '\n' || character == '\r' || separates) {
            lineBreaks += breaks ? 1 : 0;
            afterSpace = true;
            if (depth == 0 && state == State.SEQUENCE) {
                endValue();
            }
        } else if (envelope != null && state == State.ENVELOPE) {
            takeInEnvelope(envelope, character);
        } else if (depth > 0 || !takeBetweenValues(character)) {
            outputEnd = copyToken(character, outputEnd);
            inValue = true;
            if ((character | ' ') == '}' && depth == 0 && state == State.SEQUENCE) {
                endValue();
            }
        }
    }

    private void takeInEnvelope(JsonEnvelope around, byte character) {
        switch (around.take(character)) {
            case ARRAY_STARTS -> state = State.FIRST_ELEMENT;
            case ARRAY_MISSING -> fail(around.describeMissingArray());
            case MALFORMED -> fail("This is not a JSON object or array, in which root could be found.");
            case NONE -> {}
        }
    }

    /** Consumes a bracket or comma of the outer array. Returns false if the character belongs to a value instead. */
    private boolean takeBetweenValues(byte character) {
        boolean ends = character == ',' || character == ']';
        if (state == State.START) {
            state = character == '[' ? State.FIRST_ELEMENT : State.SEQUENCE;
            return character == '[' || takeBetweenValues(character);
        } else if (state == State.AFTER_ARRAY) {
            fail("The JSON goes on after its array. Send one array.");
        } else if (inArray() && ends && (inValue || (character == ']' && state == State.FIRST_ELEMENT))) {
            endValue();
            state = character == ',' ? State.LATER_ELEMENT : envelope == null ? State.AFTER_ARRAY : State.ENVELOPE;
        } else if (ends || character == '}') {
            fail("The JSON has a \"" + (char) character + "\" where none belongs. Fix it.");
        } else {
            return false;
        }
        return true;
    }

    /** Writes a character from outside strings to {@code output[at]}, and returns the next offset. */
    private int copyToken(byte character, int at) {
        int written = at;
        boolean word = false;
        switch (character) {
            case '{', '[' -> depth++;
            case '}', ']' -> depth--;
            case '"' -> inString = true;
            default -> word = character != ',' && character != ':';
        }
        if (word && afterWord && afterSpace) {
            output[written++] = ' ';
        }
        output[written++] = character;
        afterWord = word;
        afterSpace = false;
        return written;
    }

    private boolean inArray() {
        return state == State.FIRST_ELEMENT || state == State.LATER_ELEMENT;
    }

    private void endValue() {
        if (inValue) {
            put('\n');
        }
        inValue = false;
        afterWord = false;
    }

    private void fail(String detail) {
        String advice = envelope == null ? " If each line is a record, add format=ndjson or format=text." : "";
        for (byte character : ("\r" + detail + advice + "\n").getBytes(UTF_8)) {
            put(character);
        }
        state = State.END;
    }

    private void put(int character) {
        output[outputEnd++] = (byte) character;
    }
}
