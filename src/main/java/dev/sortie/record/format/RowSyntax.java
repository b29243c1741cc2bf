package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parses delimiters, quotes and comments in any dialect, going forward from the start of a record. The CSV scanner and the
 * block reader have fast paths for single-byte dialects. Both fall back on this class, so they agree on where a record
 * ends.
 */
public final class RowSyntax {
    public static final byte QUOTE = '"';
    public static final long QUOTES = Swar.repeat(QUOTE);
    public static final byte BACKSLASH = '\\';

    private final byte[] delimiter;
    private final byte @Nullable [] comment;
    private final byte terminator;
    private final long delimiters;
    private final long terminators;
    private final boolean quoted;
    private final boolean backslashEscapes;

    public RowSyntax(Dialect dialect) {
        this.delimiter = dialect.delimiter().getBytes(ISO_8859_1);
        this.comment = dialect.comment() == null ? null : dialect.comment().getBytes(ISO_8859_1);
        this.terminator = dialect.terminator();
        this.delimiters = Swar.repeat(delimiter[0]);
        this.terminators = Swar.repeat(terminator);
        this.quoted = dialect.quoted();
        this.backslashEscapes = dialect.escape() == Escape.BACKSLASH;
    }

    /** Whether the delimiter is one byte and there are no backslash escapes, as the fast paths require. */
    public boolean isSingleByte() {
        return delimiter.length == 1 && !backslashEscapes;
    }

    /** The offset after the terminator of the record at {@code start}, or -1 if it does not end before {@code limit}. */
    public int endOfRecord(byte[] bytes, int start, int limit) {
        int at = Swar.find(bytes, start, limit, terminators);
        if (quoted && Swar.find(bytes, start, at, QUOTES) < at && !isComment(bytes, start, limit)) {
            for (at = start; ; at += delimiter.length) {
                at = skipSpaces(bytes, at, limit);
                at = at < limit && bytes[at] == QUOTE ? closingQuote(bytes, at + 1, limit) : at;
                at = endOfCell(bytes, at, limit);
                if (at == limit || bytes[at] == terminator) {
                    break;
                }
            }
        }
        return at < limit ? at + 1 : -1;
    }

    /** The offset of the next delimiter or terminator, or {@code limit}. */
    public int endOfCell(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit) {
            long word = Swar.get(bytes, at);
            long marks = Swar.equal(word, delimiters) | Swar.equal(word, terminators);
            at += Swar.first(marks);
            if (marks != 0) {
                if (at >= limit || bytes[at] == terminator || isDelimiter(bytes, at, limit)) {
                    break;
                }
                at++;
            }
        }
        return Math.min(at, limit);
    }

    /** The offset of the first quote that is not escaped, or {@code limit}. */
    public int closingQuote(byte[] bytes, int from, int limit) {
        int at = from;
        while (true) {
            int quote = Swar.find(bytes, at, limit, QUOTES);
            int backslashes = 0;
            while (backslashEscapes && quote - backslashes > at && bytes[quote - backslashes - 1] == BACKSLASH) {
                backslashes++;
            }
            if (quote < limit && backslashes % 2 == 1) {
                at = quote + 1;
            } else if (quote + 1 < limit && bytes[quote + 1] == QUOTE) {
                at = quote + 2;
            } else {
                return quote;
            }
        }
    }

    /** Whether the content of a quoted cell needs {@link #unescape}. */
    public boolean hasEscapes(byte[] bytes, int from, int to) {
        return Swar.find(bytes, from, to, QUOTES) < to
                || (backslashEscapes && Swar.find(bytes, from, to, Swar.repeat(BACKSLASH)) < to);
    }

    /** Unescapes a quoted cell into {@code text}, and returns its length. A backslash escapes only {@code "} and itself. */
    public int unescape(byte[] bytes, int from, int to, byte[] text) {
        int length = 0;
        for (int at = from; at < to; at++) {
            boolean escapes = bytes[at] == QUOTE
                    || (backslashEscapes
                            && bytes[at] == BACKSLASH
                            && (bytes[at + 1] == QUOTE || bytes[at + 1] == BACKSLASH));
            at += escapes ? 1 : 0;
            text[length++] = bytes[at];
        }
        return length;
    }

    public int skipSpaces(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && bytes[at] == ' ' && !isDelimiter(bytes, at, limit)) {
            at++;
        }
        return at;
    }

    public boolean isDelimiter(byte[] bytes, int at, int limit) {
        return bytes[at] == delimiter[0] && (delimiter.length == 1 || matchesAt(delimiter, bytes, at, limit));
    }

    public boolean isComment(byte[] bytes, int start, int limit) {
        return comment != null && matchesAt(comment, bytes, start, limit);
    }

    static boolean matchesAt(byte[] text, byte[] bytes, int at, int limit) {
        return text.length <= limit - at && Arrays.equals(text, 0, text.length, bytes, at, at + text.length);
    }
}
