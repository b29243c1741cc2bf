package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.codec.Utf16;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Rules for a declared charset. UTF-16 and UTF-32 are converted to UTF-8; any other input keeps its bytes. */
public final class Charsets {
    private static final String ASCII = "\0\t\n\r \",;#09AZaz";

    /** The lowest byte that can continue a character in Shift_JIS, GB 18030 or Big5. */
    private static final char LOWEST_TRAILING_BYTE = '0';

    private Charsets() {}

    /** Looks a charset up, and throws {@code code} if it is unknown or encodes line ends and delimiters unlike ASCII. */
    public static Charset named(String name, ErrorCode code) {
        Charset charset = Charset.forName(name, null);
        if (charset == null || !(Utf16.isWide(charset) || extendsAscii(charset))) {
            throw code.because("The charset " + Problem.quote(name)
                    + " is not supported. Convert the input to UTF-8, or name a charset such as windows-1252.");
        }
        return charset;
    }

    private static boolean extendsAscii(Charset charset) {
        return new String(ASCII.getBytes(US_ASCII), charset).equals(ASCII)
                && !charset.name().contains("2022");
    }

    /** The charset that the scanners will see after any conversion, or null for UTF-8. */
    public static @Nullable Charset ofBytesPassedOn(@Nullable Charset declared) {
        return declared == null || declared.equals(UTF_8) || declared.equals(US_ASCII) || Utf16.isWide(declared)
                ? null
                : declared;
    }

    /** Rejects a dialect whose delimiter or escape byte can also occur inside a multi-byte character. */
    public static void checkDelimiting(Dialect dialect) {
        Charset charset = dialect.charset();
        if (charset == null || !charset.canEncode() || charset.newEncoder().maxBytesPerChar() == 1) {
            return;
        }
        char first = dialect.delimiter().charAt(0);
        if (dialect.escape() == Escape.BACKSLASH || (first >= LOWEST_TRAILING_BYTE && first != ';' && first != ':')) {
            throw ErrorCode.UNSUPPORTED_INPUT.because("In " + charset
                    + " this delimiter or escape can be part of a character. Convert the input to UTF-8.");
        }
    }
}
