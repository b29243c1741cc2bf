package dev.sortie.record.value;

/** A place in some bytes, which moves on over what it is asked for and finds. */
final class ByteCursor {
    final byte[] text;
    int at;
    int to;

    ByteCursor(byte[] text, int from, int to) {
        this.text = text;
        this.at = from;
        this.to = to;
    }

    boolean atEnd() {
        return at == to;
    }

    /** The next byte, or -1. */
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

    /** Takes these bytes off the end, if they stand there. */
    boolean dropLast(byte[] expected) {
        boolean found = to - expected.length >= at && holds(expected, to - expected.length);
        to -= found ? expected.length : 0;
        return found;
    }

    /** Takes a byte off each end, if both stand there. */
    boolean unwrap(char open, char close) {
        boolean found = peek() == open && text[to - 1] == close;
        at += found ? 1 : 0;
        to -= found ? 1 : 0;
        return found;
    }

    /** Takes off the square brackets of a log's time stamp, of which one field may hold only the first or the last. */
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

    /** Skips a whole word, in any case. */
    boolean skipWord(String lowerCase) {
        int length = letters();
        boolean found = length == lowerCase.length() && begins(lowerCase, length);
        at += found ? length : 0;
        return found;
    }

    /** Skips one of these names, or three or more of its first letters, and gives its place from 1; else 0. */
    int skipName(EnglishNames names) {
        int length = letters();
        int place = length < EnglishNames.MIN_LENGTH ? 0 : names.ordinalOf(text, at);
        if (place == 0 || !begins(names.get(place), length)) {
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

    /** How many digits come next. */
    int digits() {
        int end = at;
        while (end < to && (char) (text[end] - '0') < 10) {
            end++;
        }
        return end - at;
    }

    /** Skips digits, and gives their count. */
    int skipDigits() {
        int digits = digits();
        at += digits;
        return digits;
    }

    /** Takes so many digits, nine at most, as a number. */
    int take(int digits) {
        int value = 0;
        for (int end = at + digits; at < end; at++) {
            value = value * 10 + text[at] - '0';
        }
        return value;
    }
}
