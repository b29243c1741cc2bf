package dev.sortie.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Versions by the precedence of SemVer 2.0. A leading {@code v} is allowed, and so are leading zeros. */
public final class SemanticVersion {
    private static final Pattern VERSION =
            Pattern.compile("[vV]?(\\d++\\.\\d++\\.\\d++)(?:-([0-9A-Za-z.-]++))?(?:\\+[0-9A-Za-z.-]++)?");

    // What leads each identifier. All are below any character of one, so a shorter identifier comes first.
    private static final int NUMBER = 2;
    private static final int WORD = 3;
    private static final int RELEASE = 4;

    private SemanticVersion() {}

    /** Bytes in this order. */
    public static byte @Nullable [] rank(byte[] text, int from, int to) {
        Matcher version = VERSION.matcher(new String(text, from, to - from, ISO_8859_1));
        if (!version.matches()) {
            return null;
        }
        ByteArrayOutputStream rank = new ByteArrayOutputStream();
        rank.writeBytes(Natural.rank(text, from + version.start(1), from + version.end(1)));
        if (version.start(2) < 0) {
            rank.write(RELEASE);
            return rank.toByteArray();
        }
        Cursor cursor = new Cursor(text, from + version.start(2), from + version.end(2));
        do {
            int start = cursor.at;
            int digits = cursor.digits();
            while (!cursor.atEnd() && cursor.peek() != '.') {
                cursor.at++;
            }
            if (cursor.at == start) {
                return null;
            }
            boolean number = cursor.at - start == digits;
            rank.write(number ? NUMBER : WORD);
            rank.writeBytes(number ? Natural.rank(text, start, cursor.at) : Arrays.copyOfRange(text, start, cursor.at));
        } while (cursor.skip('.'));
        return rank.toByteArray();
    }
}
