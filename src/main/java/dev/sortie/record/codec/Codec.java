package dev.sortie.record.codec;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The compression formats, each with its magic number as a regular expression over hexadecimal digits. */
public enum Codec {
    GZIP("1f8b"),
    /** Also a skippable frame, with which pzstd starts. */
    ZSTD("28b52ffd|" + Codec.SKIPPABLE_FRAME),
    XZ("fd377a585a00"),
    /** {@code BZh} alone may be text, so the level and the magic number of a block or of the end must follow. */
    BZIP2("425a683[1-9](314159265359|177245385090)"),
    LZ4("04224d18"),
    /** An entry, which a marker for split archives may precede, or the end of an empty archive. */
    ZIP("(504b0708|504b3030)?504b0304|504b0506"),
    NONE("");

    /** The pushback capacity that the stream given to {@link #of} needs. */
    public static final int MAGIC_LENGTH = 10;

    /** About how much a compressed input grows, for estimates. */
    public static final int USUAL_EXPANSION = 5;

    /** The magic numbers of a skippable frame, which are the same in zstd and lz4. */
    static final String SKIPPABLE_FRAME = "5.2a4d18";

    private final Pattern magic;

    Codec(String hexadecimal) {
        this.magic = Pattern.compile(hexadecimal);
    }

    /** Detects the codec from the first bytes, without consuming them. */
    public static Codec of(PushbackInputStream body) throws IOException {
        String first = peek(body, MAGIC_LENGTH);
        return Stream.of(values())
                .filter(codec -> codec.magic.matcher(first).lookingAt())
                .findFirst()
                .orElse(NONE);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The next {@code length} bytes in hexadecimal, without consuming them. */
    static String peek(PushbackInputStream body, int length) throws IOException {
        byte[] first = body.readNBytes(length);
        body.unread(first);
        return HexFormat.of().formatHex(first);
    }
}
