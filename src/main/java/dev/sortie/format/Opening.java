package dev.sortie.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.decode.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * The first bytes of an input, from which its format and line ends are told.
 *
 * @param text one byte to a character
 * @param whole whether the input ends with them
 */
record Opening(String text, boolean whole) {
    static final int LENGTH = 1 << 20;

    private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);

    static Opening read(InputStream input) throws IOException {
        byte[] bytes = input.readNBytes(LENGTH);
        return new Opening(new String(bytes, ISO_8859_1), bytes.length < LENGTH);
    }

    /** Its bytes from an offset on, with no copy of them made. */
    InputStream from(int offset) {
        return new BulkInputStream() {
            private int at = offset;

            @Override
            @SuppressWarnings("deprecation") // It takes each character for one byte, as is wanted here.
            public int read(byte[] bytes, int from, int length) {
                if (at >= text.length()) {
                    return -1;
                }
                int count = Math.min(length, text.length() - at);
                text.getBytes(at, at + count, bytes, from);
                at += count;
                return count;
            }
        };
    }

    /** The byte order mark, or nothing. */
    String mark() {
        return text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    }

    String lineEnd() {
        int feed = text.indexOf('\n');
        if (feed < 0) {
            int carriageReturn = text.indexOf('\r');
            return carriageReturn >= 0 && carriageReturn < LENGTH - 1 ? "\r" : "\n";
        }
        return text.startsWith("\r", feed - 1) ? "\r\n" : "\n";
    }
}
