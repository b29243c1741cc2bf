package dev.sortie.format;

import dev.sortie.key.Words;
import java.util.HexFormat;

/**
 * Checks single JSON tokens, as RFC 8259 has them, with Python's {@code NaN} and {@code Infinity} besides. Each method
 * takes a token's start and gives its end; for a fault it gives the fault's place, inverted, which is negative.
 *
 * <p>The line's terminator is a control character, so no token can run past it.
 */
final class JsonTokens {
    /** Swaps the quote with the space, which puts it right after the control characters. */
    private static final long QUOTE_TO_SPACE = Words.repeat('"' ^ ' ');

    private static final long BACKSLASHES = Words.repeat('\\');
    private static final String SHORT_ESCAPES = "\"\\/bfnrt";
    private static final String SHORT_ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private JsonTokens() {}

    /** The first quote, backslash or control character. */
    static int plainTextEnd(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Words.get(bytes, at);
            long marks = Words.below(word ^ QUOTE_TO_SPACE, ' ' + 1) | Words.equal(word, BACKSLASHES);
            if (marks != 0) {
                return at + Words.first(marks);
            }
        }
    }

    static int stringEnd(byte[] bytes, int quote) {
        int at = plainTextEnd(bytes, quote + 1);
        return bytes[at] == '"' ? at + 1 : escapedStringEnd(bytes, at);
    }

    private static int escapedStringEnd(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == '\\') {
            if (bytes[at + 1] == 'u' && codeUnit(bytes, at) >= 0) {
                at = plainTextEnd(bytes, at + UNICODE_ESCAPE_LENGTH);
            } else if (SHORT_ESCAPES.indexOf(bytes[at + 1]) >= 0) {
                at = plainTextEnd(bytes, at + 2);
            } else {
                return ~at;
            }
        }
        return bytes[at] == '"' ? at + 1 : ~at;
    }

    /** Any value but an array or object. */
    static int scalarEnd(byte[] bytes, int from) {
        byte first = bytes[from];
        if (first == '"') {
            return stringEnd(bytes, from);
        }
        return first <= '9' ? numberEnd(bytes, from) : wordEnd(bytes, from);
    }

    private static int numberEnd(byte[] bytes, int from) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int at = bytes[start] == '0' ? start + 1 : digitsEnd(bytes, start);
        if (at < 0) {
            return start > from ? literalEnd(bytes, start, "Infinity") : at;
        }
        if (bytes[at] == '.') {
            at = digitsEnd(bytes, at + 1);
        }
        if (at >= 0 && (bytes[at] | ' ') == 'e') {
            at = digitsEnd(bytes, bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1);
        }
        return at;
    }

    private static int digitsEnd(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long marks = Words.notDigits(Words.get(bytes, at));
            if (marks != 0) {
                int end = at + Words.first(marks);
                return end == from ? ~from : end;
            }
        }
    }

    private static int wordEnd(byte[] bytes, int from) {
        return literalEnd(
                bytes,
                from,
                switch (bytes[from]) {
                    case 't' -> "true";
                    case 'f' -> "false";
                    case 'n' -> "null";
                    case 'N' -> "NaN";
                    default -> "Infinity";
                });
    }

    private static int literalEnd(byte[] bytes, int from, String literal) {
        for (int index = 0; index < literal.length(); index++) {
            if (bytes[from + index] != literal.charAt(index)) {
                return ~from;
            }
        }
        return from + literal.length();
    }

    /**
     * Writes the UTF-8 of a checked string's content, which is never longer than it, and gives its length. Half a
     * surrogate pair is written like any code point.
     */
    static int unescape(byte[] bytes, int from, int to, byte[] target) {
        int length = 0;
        for (int at = from; at < to; ) {
            if (bytes[at] != '\\') {
                target[length++] = bytes[at++];
            } else if (bytes[at + 1] != 'u') {
                target[length++] = (byte) SHORT_ESCAPED.charAt(SHORT_ESCAPES.indexOf(bytes[at + 1]));
                at += 2;
            } else {
                int point = codeUnit(bytes, at);
                at += UNICODE_ESCAPE_LENGTH;
                boolean more = bytes[at] == '\\' && bytes[at + 1] == 'u';
                if (more && Character.isSurrogatePair((char) point, (char) codeUnit(bytes, at))) {
                    point = Character.toCodePoint((char) point, (char) codeUnit(bytes, at));
                    at += UNICODE_ESCAPE_LENGTH;
                }
                length = putCodePoint(point, target, length);
            }
        }
        return length;
    }

    private static int putCodePoint(int point, byte[] target, int from) {
        int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        int at = from;
        target[at++] = (byte) (following == 0 ? point : (0xFF80 >> following) | (point >> (6 * following)));
        while (following-- > 0) {
            target[at++] = (byte) (0x80 | ((point >> (6 * following)) & 0x3F));
        }
        return at;
    }

    /** The value of the four hexadecimal digits of the escape at this place, or a negative number. */
    private static int codeUnit(byte[] bytes, int backslash) {
        int unit = 0;
        for (int at = backslash + 2; at < backslash + UNICODE_ESCAPE_LENGTH; at++) {
            unit = unit << 4 | (HexFormat.isHexDigit(bytes[at]) ? HexFormat.fromHexDigit(bytes[at]) : -1);
        }
        return unit;
    }
}
