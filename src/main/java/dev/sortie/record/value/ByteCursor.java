package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A parser's position in {@code text[at, to)}. A {@code skip} method advances only if what it expects comes next. */
final class ByteCursor {
    final byte[] text;
    int at;
    int to;

    ByteCursor(byte[] text, int from, int to) {
        this.text = text;
        this.at = from;
        this.to = to;
    }

    static ByteCursor of(String word) {
        byte[] text = word.getBytes(UTF_8);
        return new ByteCursor(text, 0, text.length);
    }

    boolean atEnd() {
        return at == to;
    }

    /** The next byte, unsigned, or -1 at the end. */
    int peek() {
        return at < to ? text[at] & 0xFF : -1;
    }

    boolean skip(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    boolean skip(byte[] expected) {
        boolean found = holds(expected, at);
        at += found ? expected.length : 0;
        return found;
    }

    /** Removes the suffix {@code expected} if it is present, and returns whether it was. */
    boolean dropLast(byte[] expected) {
        boolean found = to - expected.length >= at && holds(expected, to - expected.length);
        to -= found ? expected.length : 0;
        return found;
    }

    /** Removes the first and last byte if they are {@code open} and {@code close}. */
    boolean unwrap(char open, char close) {
        boolean found = peek() == open && text[to - 1] == close;
        at += found ? 1 : 0;
        to -= found ? 1 : 0;
        return found;
    }

    /** Strips the brackets of a log's {@code [timestamp]}. A field split at blanks may hold only one of the two. */
    ByteCursor withoutBrackets() {
        skip('[');
        to -= !atEnd() && text[to - 1] == ']' && !contains('[') ? 1 : 0;
        return this;
    }

    boolean contains(char wanted) {
        int place = at;
        while (place < to && text[place] != (byte) wanted) {
            place++;
        }
        return place < to;
    }

    private boolean holds(byte[] expected, int place) {
        boolean same = expected.length <= to - place;
        for (int index = 0; same && index < expected.length; index++) {
            same = text[place + index] == expected[index];
        }
        return same;
    }

    /** Skips the next run of letters if it equals {@code lowerCase}, ignoring case. */
    boolean skipWord(String lowerCase) {
        int length = letters();
        boolean found = length == lowerCase.length() && begins(lowerCase, length);
        at += found ? length : 0;
        return found;
    }

    /** Skips one of {@code names}, or a prefix of three or more letters. Returns its 1-based ordinal, or 0 if none. */
    int skipName(EnglishNames names) {
        int length = letters();
        int place = length < EnglishNames.MIN_LENGTH ? 0 : names.ordinalOf(text, at);
        if (place == 0 || !begins(names.lowerCaseName(place), length)) {
            return 0;
        }
        at += length;
        return place;
    }

    private boolean begins(String word, int length) {
        boolean same = length <= word.length();
        for (int index = 0; same && index < length; index++) {
            same = (text[at + index] | ' ') == word.charAt(index);
        }
        return same;
    }

    private int letters() {
        int end = at;
        while (end < to && (char) ((text[end] | ' ') - 'a') < 26) {
            end++;
        }
        return end - at;
    }

    void skipSpaces() {
        while (peek() == ' ') {
            at++;
        }
    }

    /** The number of consecutive digits at the cursor, which does not move. */
    int digits() {
        int end = at;
        while (end < to && (char) (text[end] - '0') < 10) {
            end++;
        }
        return end - at;
    }

    int skipDigits() {
        int digits = digits();
        at += digits;
        return digits;
    }

    /** Consumes {@code digits} digits (at most nine) and returns their value. */
    int take(int digits) {
        int value = 0;
        for (int end = at + digits; at < end; at++) {
            value = value * 10 + text[at] - '0';
        }
        return value;
    }
}
