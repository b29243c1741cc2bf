package dev.sortie.record.format.json;

import dev.sortie.record.value.Utf8;
import dev.sortie.runtime.memory.Swar;
import java.util.HexFormat;

/**
 * Validates single JSON tokens according to RFC 8259, and also accepts Python's {@code NaN} and {@code Infinity}. Each
 * method takes a token's start offset, and returns its end offset or, for an error, the negative {@code ~offset} of that
 * error.
 *
 * <p>The line's terminator is a control character, so no token can run past it.
 */
final class JsonTokens {
    private static final String SHORT_ESCAPES = "\"\\/bfnrt";
    private static final String SHORT_ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private static final long TRUE = Swar.of("true");
    private static final long FALSE = Swar.of("false");
    private static final long NULL = Swar.of("null");

    private JsonTokens() {}

    /** The offset of the first quote, backslash or control character. */
    static int plainTextEnd(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long marks = Swar.jsonSpecials(Swar.get(bytes, at));
            if (marks != 0) {
                return at + Swar.first(marks);
            }
        }
    }

    /** The end of a string without escapes. Like all {@code plain} methods, it is negative for any other token. */
    static int plainStringEnd(byte[] bytes, int quote) {
        int at = plainTextEnd(bytes, quote + 1);
        return bytes[at] == '"' ? at + 1 : ~at;
    }

    /** The end of a number without an exponent. */
    static int plainNumberEnd(byte[] bytes, int from) {
        int at = mantissaEnd(bytes, from);
        return at >= 0 && (bytes[at] | ' ') == 'e' ? ~at : at;
    }

    /** The end of {@code true}, {@code false} or {@code null}. Booleans are unpredictable, so no branch tells them apart. */
    static int plainWordEnd(byte[] bytes, int from) {
        long word = Swar.get(bytes, from);
        int isFalse = (((int) word & 0xFF) - 'g') >>> 31;
        int length = 4 + isFalse;
        boolean isBoolean = (word ^ TRUE ^ ((TRUE ^ FALSE) & -isFalse)) << (Long.SIZE - length * Byte.SIZE) == 0;
        return isBoolean || (int) word == (int) NULL ? from + length : ~from;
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

    /** The end of any value other than an array or an object. */
    static int scalarEnd(byte[] bytes, int from) {
        byte first = bytes[from];
        if (first == '"') {
            return stringEnd(bytes, from);
        }
        return first <= '9' ? numberEnd(bytes, from) : wordEnd(bytes, from);
    }

    private static int numberEnd(byte[] bytes, int from) {
        if (bytes[from] == '-' && bytes[from + 1] > '9') {
            return literalEnd(bytes, from + 1, "Infinity");
        }
        int at = mantissaEnd(bytes, from);
        if (at >= 0 && (bytes[at] | ' ') == 'e') {
            at = digitsEnd(bytes, bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1);
        }
        return at;
    }

    private static int mantissaEnd(byte[] bytes, int from) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int at = bytes[start] == '0' ? start + 1 : digitsEnd(bytes, start);
        return at >= 0 && bytes[at] == '.' ? digitsEnd(bytes, at + 1) : at;
    }

    private static int digitsEnd(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long marks = Swar.notDigits(Swar.get(bytes, at));
            if (marks != 0) {
                int end = at + Swar.first(marks);
                return end == from ? ~from : end;
            }
        }
    }

    private static int wordEnd(byte[] bytes, int from) {
        int at = plainWordEnd(bytes, from);
        return at >= 0 ? at : literalEnd(bytes, from, bytes[from] == 'N' ? "NaN" : "Infinity");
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
     * Unescapes a valid string's content into UTF-8, which is never longer, and returns its length. An unpaired surrogate
     * is encoded like any other code point.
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
                length = Utf8.put(point, target, length);
            }
        }
        return length;
    }

    /** The value of a Unicode escape's four hexadecimal digits, or a negative number if they are malformed. */
    private static int codeUnit(byte[] bytes, int backslash) {
        int unit = 0;
        for (int at = backslash + 2; at < backslash + UNICODE_ESCAPE_LENGTH; at++) {
            unit = unit << 4 | (HexFormat.isHexDigit(bytes[at]) ? HexFormat.fromHexDigit(bytes[at]) : -1);
        }
        return unit;
    }
}
