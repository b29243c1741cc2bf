package dev.sortie.benchmark.data;

import dev.sortie.benchmark.measurements.DiskSyncMeasurement;
import dev.sortie.benchmark.verification.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;

/** Writes many files of random alphanumeric lines. It makes no strings, so it is far faster than {@link RandomLines}. */
public final class LineFiles {
    /** The length of each line, including its newline. */
    public static final int LINE_BYTES = 100;

    private static final int BLOCK_BYTES = 10_000 * LINE_BYTES;

    private LineFiles() {}

    /** Writes {@code size} bytes in all to {@code 000.txt} and so on, and returns the digest of each file. */
    public static List<Digest> write(Path directory, int files, long size, long seed) {
        long bytes = Math.ceilDiv(size, (long) files * LINE_BYTES) * LINE_BYTES;
        long[] seeds = new SplittableRandom(seed).longs(files).toArray();
        return IntStream.range(0, files)
                .parallel()
                .mapToObj(number -> Uncheck.get(() ->
                        write(directory.resolve(String.format(Locale.ROOT, "%03d.txt", number)), bytes, seeds[number])))
                .toList();
    }

    private static Digest write(Path file, long bytes, long seed) throws IOException {
        var random = new SplittableRandom(seed);
        byte[] block = new byte[BLOCK_BYTES];
        Digest digest = Digest.NONE;
        try (var output = Files.newOutputStream(file)) {
            for (long left = bytes; left > 0; left -= BLOCK_BYTES) {
                int length = (int) Math.min(left, BLOCK_BYTES);
                RandomValues.fillAlphanumeric(block, random);
                for (int start = 0; start < length; start += LINE_BYTES) {
                    block[start + LINE_BYTES - 1] = '\n';
                    digest = digest.plus(Digest.ofRecord(block, start, LINE_BYTES - 1));
                }
                output.write(block, 0, length);
            }
        }
        // Sync now, or the kernel would write the file to disk during a timed round.
        DiskSyncMeasurement.sync(file);
        return digest;
    }
}
