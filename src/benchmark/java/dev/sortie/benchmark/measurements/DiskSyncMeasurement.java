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

    static String measure(Path input, Path output, FigureSink figures) throws IOException {
        long start = System.nanoTime();
        Files.copy(input, output);
        long written = System.nanoTime();
        sync(output);
        double writeSeconds = (written - start) / 1e9;
        double syncSeconds = (System.nanoTime() - written) / 1e9;
        figures.add("disk", "write_seconds", writeSeconds);
        figures.add("disk", "sync_seconds", syncSeconds);
        return String.format(
                Locale.ROOT,
                "A plain copy of the input: %.2f s to write, and %.2f s more to sync.",
                writeSeconds,
                syncSeconds);
    }
}
