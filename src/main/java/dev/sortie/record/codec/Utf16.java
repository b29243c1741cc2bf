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
        input.skipNBytes(charsetOf(mark, null) == null ? 0 : unitOf(charset));
        return new Utf8Transcoder(input, charset);
    }

    /** Whether {@link #convert} has returned this stream to convert a body, rather than to pass it through. */
    public static boolean isConverting(InputStream stream) {
        return stream instanceof Utf8Transcoder;
    }

    /** The length of a truncated {@code body} without a trailing partial character, which the conversion would reject. */
    public static int wholeCharacters(byte[] body, @Nullable Charset declared) {
        String mark = HexFormat.of().formatHex(body, 0, Math.min(body.length, Integer.BYTES));
        Charset charset = charsetOf(mark, declared);
        if (charset == null || unitOf(charset) == Integer.BYTES) {
            return charset == null ? body.length : body.length & -Integer.BYTES;
        }
        int length = body.length & -Character.BYTES;
        boolean littleEndian = charset.equals(StandardCharsets.UTF_16LE);
        byte high = length == 0 ? 0 : body[length - (littleEndian ? 1 : 2)];
        return Character.isHighSurrogate((char) (high << Byte.SIZE)) ? length - Character.BYTES : length;
    }

    /** The bytes in a code unit. */
    static int unitOf(Charset charset) {
        return charset.name().startsWith("UTF-32") ? Integer.BYTES : Character.BYTES;
    }

    /** {@code mark} is the first four bytes in hex. UTF-32 goes first: its little-endian BOM extends UTF-16's. */
    private static @Nullable Charset charsetOf(String mark, @Nullable Charset declared) {
        if (mark.equals("fffe0000") || mark.equals("0000feff")) {
            return mark.startsWith("fffe") ? StandardCharsets.UTF_32LE : StandardCharsets.UTF_32BE;
        }
        if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            return mark.startsWith("fffe") ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
        }
        return declared != null && isWide(declared) ? declared : null;
    }
}
