package dev.sortie.record.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Converts UTF-16 or UTF-32, declared by a byte order mark (BOM) or by the request, to UTF-8 without a BOM. */
public final class Utf16 {
    private Utf16() {}

    /** Whether {@code charset} is a form of UTF-16 or UTF-32. */
    public static boolean isWide(Charset charset) {
        return charset.name().matches("UTF-(16|32)([BL]E)?");
    }

    /** Converts {@code body} if it is UTF-16 or UTF-32, and otherwise passes it through. A BOM overrides {@code declared}. */
    public static InputStream convert(InputStream body, @Nullable Charset declared) throws IOException {
        PushbackInputStream input = new PushbackInputStream(body, Integer.BYTES);
        String mark = Codec.peek(input, Integer.BYTES);
        Charset charset = charsetOf(mark, declared);
        if (charset == null) {
            return input;
        }
        return new Utf8Transcoder(input, charset, mark);
    }

    /** Whether {@link #convert} has returned this stream to convert a body, rather than to pass it through. */
    public static boolean isConverting(InputStream stream) {
        return stream instanceof Utf8Transcoder;
    }

    /** The length of a truncated {@code body} without a trailing partial character, which the conversion would reject. */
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

    /** {@code mark} is the first four bytes in hex. UTF-32 goes first: its little-endian BOM extends UTF-16's. */
    private static @Nullable Charset charsetOf(String mark, @Nullable Charset declared) {
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            return StandardCharsets.UTF_32;
        }
        if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            return StandardCharsets.UTF_16;
        }
        return declared != null && isWide(declared) ? declared : null;
    }
}
