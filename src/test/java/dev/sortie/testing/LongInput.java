package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/** An input that keeps a job running until its test deletes it. Under {@code limit=1} that job needs no disk. */
public final class LongInput {
    private LongInput() {}

    /** Writes 20 MB of gzip members, which hold ten billion lines. */
    public static void write(Path file) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(member)) {
            gzip.write("a\n".repeat(1_000_000).getBytes(US_ASCII));
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int copy = 0; copy < 10_000; copy++) {
                member.writeTo(out);
            }
        }
    }
}
