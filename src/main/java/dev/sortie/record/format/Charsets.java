package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.codec.Utf16;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** What a declared charset means for a sort. UTF-16 and UTF-32 are converted to UTF-8; the bytes of any other pass through. */
public final class Charsets {
    private static final String ASCII = "\0\t\n\r \",;#09AZaz";

    /** The second byte of a character in Shift_JIS, GBK or Big5 may be any from this one on. */
    private static final char LOWEST_TRAILING_BYTE = '0';

    private Charsets() {}

    /** The charset of this name. It refuses, under the given code, one in which records cannot be told apart. */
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

    /** The charset of the bytes that are sorted, or null if those are UTF-8. */
    public static @Nullable Charset ofBytesPassedOn(@Nullable Charset declared) {
        return declared == null || declared.equals(UTF_8) || declared.equals(US_ASCII) || Utf16.isWide(declared)
                ? null
                : declared;
    }

    /** Refuses a dialect whose delimiter or escape could be half of a character. */
    public static void checkDelimiting(Dialect dialect) {
        Charset charset = dialect.charset();
        if (charset == null || !charset.canEncode() || charset.newEncoder().maxBytesPerChar() == 1) {
            return;
        }
        char first = dialect.delimiter().charAt(0);
        if (dialect.escape() == Escape.BACKSLASH || (first >= LOWEST_TRAILING_BYTE && first != ';' && first != ':')) {
            throw ErrorCode.UNSUPPORTED_INPUT.because("In " + charset
                    + " this delimiter or escape can be part of a character." + " Convert the input to UTF-8.");
        }
    }
}
