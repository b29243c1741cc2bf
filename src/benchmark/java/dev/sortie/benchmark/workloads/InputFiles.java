package dev.sortie.benchmark.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.measurements.DiskSyncMeasurement;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/**
 * Generates the input files for one seed and size, and caches them in {@link #store} for later runs.
 *
 * <p>{@code size} is in bytes of the plain file. A compressed input is smaller, and a UTF-16 or pretty-printed one
 * larger.
 */
public record InputFiles(Path directory, long seed, long size) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** The directory of all inputs and outputs. A store may not contain the servers' data directories. */
    public Path store() {
        return directory.resolve("store");
    }

    /** Generates the files that {@code tasks} need, in parallel. */
    public void prepare(List<SortTask> tasks) {
        tasks.stream().map(SortTask::dataset).distinct().toList().parallelStream()
                .forEach(dataset -> Uncheck.get(() -> of(dataset)));
        record Encoded(Dataset dataset, FileEncoding encoding) {}
        tasks.stream()
                .filter(task -> task.input() != FileEncoding.PLAIN)
                .map(task -> new Encoded(task.dataset(), task.input()))
                .distinct()
                .toList()
                .parallelStream()
                .forEach(encoded -> Uncheck.get(() -> of(encoded.dataset(), encoded.encoding())));
    }

    /**
     * Returns the dataset's plain file. It ends with a whole record, so it may be slightly larger than {@code size}.
     */
    public Path of(Dataset dataset) throws IOException {
        Path plain = store().resolve("seed" + seed + "-" + size + "-" + dataset.fileName());
        return cached(plain, file -> write(dataset, file));
    }

    public Path of(Dataset dataset, FileEncoding encoding) throws IOException {
        Path plain = of(dataset);
        return encoding == FileEncoding.PLAIN
                ? plain
                : cached(Path.of(plain + "." + Options.id(encoding)), file -> encoding.encode(plain, file));
    }

    private static Path cached(Path file, IOConsumer<Path> writer) throws IOException {
        if (!Files.exists(file)) {
            System.err.println("Writing " + file);
            Path partial = Path.of(file + ".partial");
            writer.accept(partial);
            // Sync now, or the kernel would write the file to disk during a timed round.
            DiskSyncMeasurement.sync(partial);
            Files.move(partial, file);
        }
        return file;
    }

    private void write(Dataset dataset, Path file) throws IOException {
        String lineEnd = dataset.format().lineEnd;
        Files.writeString(file, dataset.headerText());
        var random = new SplittableRandom(seed);
        try (var bytes =
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND), BUFFER_BYTES)) {
            for (long sequence = 0, written = Files.size(file); written < size; sequence++) {
                byte[] line = (dataset.record(sequence, random) + lineEnd).getBytes(UTF_8);
                bytes.write(line);
                written += line.length;
            }
        }
    }
}
