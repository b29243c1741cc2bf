package dev.sortie.record.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.runtime.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Converts a body in UTF-16 or UTF-32, which a byte order mark or the request must declare, to UTF-8 without a mark. */
public final class Utf16 {
    private Utf16() {}

    /** Whether a body in this charset is converted. */
    public static boolean isWide(Charset charset) {
        return charset.name().matches("UTF-(16|32)([BL]E)?");
    }

    /** The body in UTF-8 if it is marked or declared as wide, and else as it is. A mark takes precedence. */
    public static InputStream convert(InputStream body, @Nullable Charset declared) throws IOException {
        PushbackInputStream input = new PushbackInputStream(body, Integer.BYTES);
        Charset charset = charsetOf(Codec.peek(input, Integer.BYTES), declared);
        if (charset == null) {
            return input;
        }
        return ReaderInputStream.builder()
                .setReader(new Checked(input, charset))
                .setCharset(UTF_8)
                .get();
    }

    /** The length of a body that was cut off, less any part of a character that its conversion would refuse. */
    public static int wholeCharacters(byte[] body, @Nullable Charset declared) {
        String mark = HexFormat.of().formatHex(body, 0, Math.min(body.length, Integer.BYTES));
        Charset charset = charsetOf(mark, declared);
        if (charset == null || charset.name().startsWith("UTF-32")) {
            return charset == null ? body.length : body.length & -Integer.BYTES;
        }
        int length = body.length & -Character.BYTES;
        boolean littleEndian = mark.startsWith("fffe") || charset.equals(StandardCharsets.UTF_16LE);
        byte high = length == 0 ? 0 : body[length - (littleEndian ? 1 : 2)];
        return Character.isHighSurrogate((char) (high << Byte.SIZE)) ? length - Character.BYTES : length;
    }

    /** Takes the first bytes in hexadecimal. The little-endian mark of UTF-32 starts like that of UTF-16. */
    private static @Nullable Charset charsetOf(String mark, @Nullable Charset declared) {
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            return StandardCharsets.UTF_32;
        }
        if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            return StandardCharsets.UTF_16;
        }
        return declared != null && isWide(declared) ? declared : null;
    }

    /**
     * Counts lines, and refuses malformed text. A decoder that throws drops the text just before the fault, and with it the
     * line, so this one marks the fault with what no sound text holds: half a surrogate pair.
     */
    private static final class Checked extends Reader {
        private final Reader source;
        private final Charset charset;
        private long line = 1;
        private char last;

        Checked(InputStream input, Charset charset) {
            this.charset = charset;
            this.source = new InputStreamReader(
                    input,
                    charset.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(Character.MIN_LOW_SURROGATE)));
        }

        @Override
        public int read(char[] text, int from, int length) throws IOException {
            int count = source.read(text, from, length);
            for (int at = from; at < from + count; at++) {
                char character = text[at];
                if (character == '\r' || (character == '\n' && last != '\r')) {
                    line++;
                } else if (Character.isLowSurrogate(character) && !Character.isHighSurrogate(last)) {
                    throw ErrorCode.CORRUPT_INPUT
                            .because("The body is in " + charset + ", but here it is cut"
                                    + " off or holds half a character. Save it again, best as UTF-8.")
                            .atInputLine(line);
                }
                last = character;
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
