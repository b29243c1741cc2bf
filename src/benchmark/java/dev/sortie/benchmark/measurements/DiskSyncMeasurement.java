package dev.sortie.benchmark.measurements;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/**
 * Measures the time to write and fsync a file of the input's size. A job waits for an fsync; a single call does not.
 */
public final class DiskSyncMeasurement {
    private DiskSyncMeasurement() {}

    public static void sync(Path file) throws IOException {
        try (var channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    static String measure(Path input, Path output) throws IOException {
        long start = System.nanoTime();
        Files.copy(input, output);
        long written = System.nanoTime();
        sync(output);
        return String.format(
                Locale.ROOT,
                "A plain copy of the input: %.2f s to write, and %.2f s more to sync.",
                (written - start) / 1e9,
                (System.nanoTime() - written) / 1e9);
    }
}
