package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.lang.UCharacter;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Unicode full case folding, under which {@code Straße} equals {@code STRASSE}. Invalid UTF-8 is copied unchanged. */
public final class CaseFolding {
    private CaseFolding() {}

    public static byte[] fold(byte[] text, int from, int to) {
        String decoded = new String(text, from, to - from, UTF_8);
        if (decoded.indexOf('\uFFFD') < 0) {
            return fold(decoded);
        }
        ByteArrayOutputStream folded = new ByteArrayOutputStream(to - from);
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer rest = ByteBuffer.wrap(text, from, to - from);
        CharBuffer chunk = CharBuffer.allocate(Math.min(to - from + 1, 4096));
        while (rest.hasRemaining()) {
            CoderResult result = decoder.decode(rest, chunk.clear(), true);
            folded.writeBytes(fold(chunk.flip().toString()));
            if (result.isError()) {
                folded.write(rest.get());
            }
        }
        return folded.toByteArray();
    }

    private static byte[] fold(String text) {
        return UCharacter.foldCase(text, UCharacter.FOLD_CASE_DEFAULT).getBytes(UTF_8);
    }
}
