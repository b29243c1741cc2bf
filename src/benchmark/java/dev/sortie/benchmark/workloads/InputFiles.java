package dev.sortie.benchmark.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.FileEncoding;
import dev.sortie.benchmark.measurements.DiskSyncMeasurement;
import dev.sortie.benchmark.verification.ReferenceOrder;
import dev.sortie.benchmark.verification.ReferenceOrder.ParsedRecord;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        return cached(path(dataset.fileName()), file -> write(dataset, file, size, seed, 0));
    }

    public Path of(Dataset dataset, FileEncoding encoding) throws IOException {
        Path plain = of(dataset);
        return encoding == FileEncoding.PLAIN
                ? plain
                : cached(Path.of(plain + "." + Options.id(encoding)), file -> encoding.encode(plain, file));
    }

    /** Returns a directory of {@code parts} plain files, of {@code size} in all. They are generated in parallel. */
    public Path inParts(Dataset dataset, int parts) throws IOException {
        return inParts(dataset, parts, "parts", _ -> {});
    }

    /** Like {@link #inParts(Dataset, int)}, with each file in the order of {@code task}. */
    public Path inSortedParts(SortTask task, int parts) throws IOException {
        String keys = task.keys().stream()
                .map(key -> "-" + key.field() + (key.descending() ? "-desc" : ""))
                .collect(joining());
        return inParts(task.dataset(), parts, "sorted" + keys, file -> sort(task, file));
    }

    /** Returns a file that {@code writer} derives from the dataset, such as a copy in another format. */
    public Path derived(Dataset dataset, String suffix, IOConsumer<Path> writer) throws IOException {
        return cached(path(dataset.fileName() + suffix), writer);
    }

    /** The files of a directory of parts, in order, or else {@code input} alone. */
    public static List<Path> list(Path input) throws IOException {
        if (!Files.isDirectory(input)) {
            return List.of(input);
        }
        try (Stream<Path> files = Files.list(input)) {
            return files.sorted().toList();
        }
    }

    private Path inParts(Dataset dataset, int parts, String kind, IOConsumer<Path> finish) throws IOException {
        Path folder = Files.createDirectories(path(parts + "-" + kind + "-" + dataset.fileName()));
        long bytes = Math.ceilDiv(size, parts);
        long[] seeds = new SplittableRandom(seed).longs(parts).toArray();
        IntStream.range(0, parts).parallel().forEach(part -> {
            Path name = folder.resolve(String.format(Locale.ROOT, "%03d-%s", part, dataset.fileName()));
            Uncheck.get(() -> cached(name, file -> {
                // A part has fewer records than bytes, so the sequence numbers rise from part to part.
                write(dataset, file, bytes, seeds[part], part * bytes);
                finish.accept(file);
            }));
        });
        return folder;
    }

    private Path path(String name) {
        return store().resolve("seed" + seed + "-" + size + "-" + name);
    }

    private static void sort(SortTask task, Path file) throws IOException {
        Dataset dataset = task.dataset();
        var order = new ReferenceOrder(task, true);
        List<ParsedRecord> sorted;
        try (Stream<String> records = dataset.records(file)) {
            sorted = records.map(order::parse).sorted(order).toList();
        }
        try (var text = Files.newBufferedWriter(file)) {
            text.write(dataset.headerText());
            for (ParsedRecord record : sorted) {
                text.append(record.record()).append(dataset.format().lineEnd);
            }
        }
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

    private static void write(Dataset dataset, Path file, long size, long seed, long firstSequence) throws IOException {
        String lineEnd = dataset.format().lineEnd;
        Files.writeString(file, dataset.headerText());
        var random = new SplittableRandom(seed);
        try (var bytes =
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND), BUFFER_BYTES)) {
            for (long sequence = firstSequence, written = Files.size(file); written < size; sequence++) {
                byte[] line = (dataset.record(sequence, random) + lineEnd).getBytes(UTF_8);
                bytes.write(line);
                written += line.length;
            }
        }
    }
}
