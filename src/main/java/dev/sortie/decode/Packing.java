package dev.sortie.decode;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** How a body is compressed, as its first bytes show. */
public enum Packing {
    NONE,
    GZIP,
    ZSTD;

    /** The bytes that {@link #of} must be able to push back. */
    public static final int MAGIC_LENGTH = 4;

    /** The last is a frame to be skipped, with which pzstd starts. */
    private static final Pattern ZSTD_MAGIC = Pattern.compile("28b52ffd|5.2a4d18");

    /** Looks at the first bytes, and leaves them to be read. */
    public static Packing of(PushbackInputStream body) throws IOException {
        String magic = peek(body);
        return magic.startsWith("1f8b") ? GZIP : ZSTD_MAGIC.matcher(magic).matches() ? ZSTD : NONE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The first bytes, in hexadecimal. */
    static String peek(PushbackInputStream body) throws IOException {
        byte[] first = body.readNBytes(MAGIC_LENGTH);
        body.unread(first);
        return HexFormat.of().formatHex(first);
    }
}
