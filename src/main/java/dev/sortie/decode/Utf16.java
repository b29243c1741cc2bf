package dev.sortie.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.problem.Category;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Converts a body with a UTF-16 byte order mark to UTF-8 without one. */
public final class Utf16 {
    private Utf16() {}

    /** The body in UTF-8 if it has such a mark, and else as it is. */
    public static InputStream convertIfMarked(InputStream body) throws IOException {
        PushbackInputStream input = new PushbackInputStream(body, Packing.MAGIC_LENGTH);
        String mark = Packing.peek(input);
        if (!mark.startsWith("fffe") && !mark.startsWith("feff")) {
            return input;
        }
        // The little-endian mark of UTF-32 starts like that of UTF-16.
        Charset charset = mark.equals("fffe0000") ? StandardCharsets.UTF_32 : StandardCharsets.UTF_16;
        InputStream converted = ReaderInputStream.builder()
                .setReader(new InputStreamReader(input, charset.newDecoder()))
                .setCharset(UTF_8)
                .get();
        return new ProxyInputStream(converted) {
            @Override
            protected void handleIOException(IOException e) throws IOException {
                if (e instanceof CharacterCodingException) {
                    throw Category.BAD_DATA.because("The body starts with a " + charset + " byte order mark, but is cut"
                            + " off or holds half a character. Save it again, best as UTF-8.");
                }
                throw e;
            }
        };
    }
}
