package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses sizes like those of {@code du -h}: {@code 900K}, {@code 1.5 MB}, {@code 2GiB}. Prefixes are powers of 1024. */
public final class ByteSize {
    private static final String PREFIXES = "kmgtpezy";
    private static final List<BigDecimal> POWERS = IntStream.rangeClosed(0, PREFIXES.length())
            .mapToObj(BigDecimal.valueOf(1024)::pow)
            .toList();

    /** The limit on each side of the point, because BigDecimal parses in time quadratic in the digits. */
    private static final int MAX_DIGITS = 40;

    private ByteSize() {}

    public static @Nullable BigDecimal read(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to);
        cursor.at += cursor.peek() == '-' || cursor.peek() == '+' ? 1 : 0;
        int whole = cursor.skipDigits();
        int last = cursor.skip('.') ? cursor.skipDigits() : whole;
        if (last == 0 || Math.max(whole, last) > MAX_DIGITS) {
            return null;
        }
        BigDecimal number = new BigDecimal(new String(text, from, cursor.at - from, ISO_8859_1));
        cursor.skip(' ');
        int power = PREFIXES.indexOf(cursor.peek() | ' ') + 1;
        if (power > 0) {
            cursor.at++;
            cursor.at += (cursor.peek() | ' ') == 'i' ? 1 : 0;
        }
        boolean named = cursor.atEnd() || cursor.skipWord("b") || cursor.skipWord("byte") || cursor.skipWord("bytes");
        return named && cursor.atEnd() ? number.multiply(POWERS.get(power)) : null;
    }
}
