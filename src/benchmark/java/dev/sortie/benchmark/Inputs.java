package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 * The input files of one seed and size, each written once and kept for later runs. The size is that of the plain
 * records: a compressed input is smaller, and one in UTF-16 or pretty-printed is larger.
 */
record Inputs(Path directory, long seed, long size) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Writes what the tasks need, a file on each core. */
    void prepare(List<Task> tasks) {
        tasks.stream().map(Task::dataset).distinct().toList().parallelStream()
                .forEach(dataset -> Uncheck.get(() -> of(dataset)));
        record Packed(Dataset dataset, Packing packing) {}
        tasks.stream()
                .filter(task -> task.input() != Packing.PLAIN)
                .map(task -> new Packed(task.dataset(), task.input()))
                .distinct()
                .toList()
                .parallelStream()
                .forEach(packed -> Uncheck.get(() -> of(packed.dataset(), packed.packing())));
    }

    /** The file ends with the record that reaches the size. */
    Path of(Dataset dataset) throws IOException {
        Path plain = directory.resolve("seed" + seed + "-" + size + "-" + dataset.fileName());
        return cached(plain, file -> write(dataset, file));
    }

    Path of(Dataset dataset, Packing packing) throws IOException {
        Path plain = of(dataset);
        return packing == Packing.PLAIN
                ? plain
                : cached(Path.of(plain + "." + Options.id(packing)), file -> packing.pack(plain, file));
    }

    private static Path cached(Path file, IOConsumer<Path> writer) throws IOException {
        if (!Files.exists(file)) {
            System.err.println("Writing " + file);
            Path partial = Path.of(file + ".partial");
            writer.accept(partial);
            // Otherwise the kernel would write the file back while somebody is being timed.
            SyncProbe.sync(partial);
            Files.move(partial, file);
        }
        return file;
    }

    private void write(Dataset dataset, Path file) throws IOException {
        String lineEnd = dataset.format().lineEnd;
        Files.writeString(file, dataset.top());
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
