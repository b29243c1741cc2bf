package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;

/** The input files of one seed and size, each written once and kept for later runs. */
record Inputs(Path directory, long seed, long size) {
    /** The file ends with the record that reaches the size. */
    Path of(Dataset dataset) throws IOException {
        Path file = directory.resolve("seed" + seed + "-" + size + "-" + dataset.fileName());
        if (!Files.exists(file)) {
            System.err.println("Writing " + file);
            Path partial = Path.of(file + ".partial");
            write(dataset, partial);
            Files.move(partial, file);
        }
        return file;
    }

    private void write(Dataset dataset, Path file) throws IOException {
        Files.write(file, dataset.header());
        var random = new SplittableRandom(seed);
        try (var writer = Files.newBufferedWriter(file, US_ASCII, StandardOpenOption.APPEND)) {
            for (long sequence = 0, written = Files.size(file); written < size; sequence++) {
                String record = dataset.record(sequence, random);
                writer.append(record).append('\n');
                written += record.length() + 1;
            }
        }
        // Otherwise the kernel would write the file back while somebody is being timed.
        SyncProbe.sync(file);
    }
}
