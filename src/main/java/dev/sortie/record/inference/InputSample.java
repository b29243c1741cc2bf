package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.io.BulkInputStream;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.ReadOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first bytes of an input, from which its format and line ends are inferred.
 *
 * @param text the bytes as ISO-8859-1, so that character offsets are byte offsets
 * @param whole whether the sample is the entire input
 */
public record InputSample(String text, boolean whole, String lineEnd) {
    public static final int LENGTH = 1 << 20;

    /** Room for 100,000 column names of 40 bytes. */
    private static final int EXTENDED_LENGTH = 4 << 20;

    private static final int LINES_TO_COMPARE = 1000;

    public static InputSample read(InputStream input, ReadOptions options) throws IOException {
        return of(new String(input.readNBytes(LENGTH), ISO_8859_1), LENGTH, options);
    }

    private static InputSample of(String text, int wanted, ReadOptions options) {
        boolean whole = text.length() < wanted;
        int feed = text.indexOf('\n');
        int carriageReturn = feed < 0 ? text.indexOf('\r') : -1;
        String lineEnd;
        if (options.nulTerminated()) {
            lineEnd = Dialect.NUL;
        } else if (carriageReturn >= 0 && carriageReturn < wanted - 1) {
            lineEnd = "\r";
        } else {
            lineEnd = text.startsWith("\r", feed - 1) ? "\r\n" : "\n";
        }
        return new InputSample(text, whole, lineEnd);
    }

    /**
     * Extends the sample if it ends inside the preamble or the header.
     *
     * @param account is called with the number of extra bytes before they are read, to reserve memory
     */
    public InputSample extendedPastHeader(
            InputStream input, ReadOptions options, int maxRecordSize, LongConsumer account) throws IOException {
        int wanted = Math.min(EXTENDED_LENGTH, maxRecordSize);
        boolean mayHaveHeader = !options.fields().isEmpty() || options.format() != null || options.header() != null;
        if (whole
                || wanted <= LENGTH
                || !mayHaveHeader
                || JsonSniffer.startsLikeJson(text, start())
                || lines(start()).anyMatch(line -> !line.startsWith(Header.COMMENT_PREFIX))) {
            return this;
        }
        account.accept(wanted - LENGTH);
        return of(text + new String(input.readNBytes(wanted - LENGTH), ISO_8859_1), wanted, options);
    }

    /** Whether the input holds nothing but white space. */
    public boolean isBlank() {
        return whole && text.chars().skip(start()).allMatch(Character::isWhitespace);
    }

    /** Streams the sample from {@code offset} on, without copying it first. */
    InputStream from(int offset) {
        return new BulkInputStream() {
            private int at = offset;

            @Override
            public int read(byte[] bytes, int from, int length) {
                if (at >= text.length()) {
                    return -1;
                }
                int count = Math.min(length, text.length() - at);
                copy(at, count, bytes, from);
                at += count;
                return count;
            }
        };
    }

    @SuppressWarnings("deprecation") // It copies the low byte of each character, as is wanted here.
    void copy(int from, int count, byte[] bytes, int at) {
        text.getBytes(from, from + count, bytes, at);
    }

    /** The offset after any byte order mark. */
    int start() {
        return text.startsWith(Header.BYTE_ORDER_MARK) ? Header.BYTE_ORDER_MARK.length() : 0;
    }

    /** A matcher over the text after any byte order mark. */
    Matcher matcher(Pattern pattern) {
        return pattern.matcher(text).region(start(), text.length());
    }

    char terminator() {
        return lineEnd.charAt(lineEnd.length() - 1);
    }

    /** The start of the next line, or the end of the sample. */
    int lineAfter(int offset) {
        int terminator = text.indexOf(terminator(), offset);
        return terminator < 0 ? text.length() : terminator + 1;
    }

    /** The complete, non-blank lines from offset {@code from} on, without their line ends. */
    Stream<String> lines(int from) {
        int end = whole ? text.length() : text.lastIndexOf(terminator()) + 1;
        return IntStream.iterate(from, at -> at < end, this::lineAfter)
                .mapToObj(at -> withoutLineEnd(text.substring(at, lineAfter(at))))
                .filter(line -> !line.isBlank());
    }

    /** The first {@link #LINES_TO_COMPARE} of {@link #lines}, without those that start with {@code comment}. */
    List<String> firstLines(int from, @Nullable String comment) {
        return lines(from)
                .filter(line -> comment == null || !line.startsWith(comment))
                .limit(LINES_TO_COMPARE)
                .toList();
    }

    String withoutLineEnd(String line) {
        boolean ended = line.endsWith(String.valueOf(terminator()));
        return line.substring(0, line.length() - (terminator() == '\n' && line.endsWith("\r\n") ? 2 : ended ? 1 : 0));
    }

    /** {@code text[0, end)} as a header without column names. A missing final line end is added. */
    Header headerUpTo(int end, boolean refusesComments) {
        String above = text.substring(0, Math.min(end, text.length()));
        boolean ended = end == start() || above.charAt(above.length() - 1) == terminator();
        String all = ended ? above : above + lineEnd;
        int lines =
                (int) all.chars().filter(character -> character == terminator()).count();
        return new Header(all, lines, List.of(), null, refusesComments);
    }
}
