package dev.sortie.record.key;

import dev.sortie.runtime.memory.Swar;

/**
 * Text in the order of its bytes, which for UTF-8 is the order of code points.
 *
 * <pre>
 * 80 | the bytes, with 00 as 01 01 and 01 as 01 02 | 00
 * </pre>
 */
public record TextType() implements KeyType {
    private static final int TAG = 0x80;
    private static final int ESCAPE = 1;

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        put(text, from, to, key);
        return true;
    }

    static void put(byte[] text, int from, int to, KeyBuffer key) {
        key.put(TAG);
        int start = from;
        for (int at = nextEscaped(text, from, to); at < to; at = nextEscaped(text, start, to)) {
            key.put(text, start, at);
            key.put(ESCAPE);
            key.put(text[at] + 1);
            start = at + 1;
        }
        key.put(text, start, to);
        key.put(0);
    }

    private static int nextEscaped(byte[] text, int from, int to) {
        int at = from;
        while (at + Long.BYTES <= to && Swar.below(Swar.get(text, at), ESCAPE + 1) == 0) {
            at += Long.BYTES;
        }
        while (at < to && (text[at] & 0xFF) > ESCAPE) {
            at++;
        }
        return at;
    }

    @Override
    public boolean takesAnyText() {
        return true;
    }

    @Override
    public KeyType ignoringCase() {
        return DelegatingType.CASELESS_TEXT;
    }

    @Override
    public String expectation() {
        return "text";
    }

    @Override
    public String toString() {
        return "text";
    }
}
