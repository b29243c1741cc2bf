package dev.sortie.benchmark.verification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.verification.ReferenceOrder.ParsedRecord;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Verifies a competitor's output, using none of the service's code. The output must have the header and the expected
 * records, byte for byte, in key order. Only Sortie must be stable.
 *
 * <p>The records are not sorted again. An output is correct if each record is in order with the next, and its
 * order-independent {@link Digest} equals that of the expected records.
 *
 * <p>A peer that parses and reformats records must also match byte for byte: its inputs are generated in the form that
 * it writes. If a limit or {@code unique} drops records, a peer may keep any of the records with equal keys.
 */
public final class OutputVerifier {
    /** Identifies an output that was already verified. Comparing checksums is much faster than parsing it again. */
    private record Verified(long size, long checksum, boolean stable) {}

    /** Consecutive records of the output that are known to be in order. */
    private record Chunk(ParsedRecord first, ParsedRecord last, Digest digest) {}

    private static final int CHUNK_RECORDS = 1024;

    private final SortTask task;
    private final List<Path> files = new ArrayList<>();
    private final Optional<ExpectedSubset> subset;
    private final Digest exact;
    private final Set<Verified> verified = new HashSet<>();

    /** {@code inputs} are plain files or directories of them, even if the competitors read encoded ones. */
    public OutputVerifier(SortTask task, Path... inputs) throws IOException {
        this.task = task;
        for (Path input : inputs) {
            files.addAll(InputFiles.list(input));
        }
        subset = ExpectedSubset.appliesTo(task) ? Optional.of(new ExpectedSubset(task, files)) : Optional.empty();
        exact = subset.map(ExpectedSubset::digest)
                .orElseGet(() -> files.parallelStream().map(this::digestOfInput).reduce(Digest.NONE, Digest::plus));
    }

    private Digest digestOfInput(Path file) {
        try (Stream<String> records = task.dataset().records(List.of(file))) {
            return Digest.of(records);
        }
    }

    /** Throws {@link IllegalStateException} if the output is wrong. */
    public void check(Path output, boolean stable) throws IOException {
        try (var bytes = new CheckedInputStream(Files.newInputStream(output), new CRC32C())) {
            long size = bytes.transferTo(OutputStream.nullOutputStream());
            var candidate = new Verified(size, bytes.getChecksum().getValue(), stable);
            if (!verified.contains(candidate)) {
                checkRecords(
                        output,
                        new ReferenceOrder(task, stable),
                        stable || subset.isEmpty() ? exact : digestOfValidSubset(output));
                if (task.isShuffle()) {
                    ShuffleVerifier.check(task.dataset(), files, output);
                }
                verified.add(candidate);
            }
        }
    }

    private Digest digestOfValidSubset(Path output) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(task.output().decode(output), UTF_8))) {
            List<String> chosen =
                    lines.lines().skip(task.dataset().header().size()).toList();
            Digest digest = Digest.of(chosen.stream());
            require(digest.equals(exact) || subset.orElseThrow().allows(chosen), "The wrong records were kept");
            return digest;
        }
    }

    private void checkRecords(Path output, ReferenceOrder order, Digest expected) throws IOException {
        Dataset dataset = task.dataset();
        try (var bytes = BoundedInputStream.builder()
                .setInputStream(task.output().decode(output))
                .get()) {
            byte[] headerText = dataset.headerText().getBytes(UTF_8);
            require(
                    Arrays.equals(bytes.readNBytes(headerText.length), headerText),
                    "The output does not start with the header");
            Digest found = digestInOrder(new BufferedReader(new InputStreamReader(bytes, UTF_8)).lines(), order);
            require(found.equals(expected), "Expected " + expected + " but found " + found);
            // The digest excludes line endings, so check them by the total length.
            long lineEnds = expected.records() * dataset.format().lineEnd.length();
            require(bytes.getCount() == headerText.length + expected.bytes() + lineEnds, "The line ends have changed");
        }
    }

    /** Checks the order within each chunk in parallel, then across chunk boundaries, and returns the total digest. */
    private static Digest digestInOrder(Stream<String> records, ReferenceOrder order) {
        int cores = Runtime.getRuntime().availableProcessors();
        return records.gather(Gatherers.windowFixed(CHUNK_RECORDS))
                .gather(Gatherers.mapConcurrent(2 * cores, window -> verifyChunk(window, order)))
                .reduce((before, after) -> {
                    requireInOrder(before.last(), after.first(), order);
                    return new Chunk(
                            before.first(), after.last(), before.digest().plus(after.digest()));
                })
                .map(Chunk::digest)
                .orElse(Digest.NONE);
    }

    private static Chunk verifyChunk(List<String> records, ReferenceOrder order) {
        List<ParsedRecord> parsed = records.stream().map(order::parse).toList();
        for (int i = 1; i < parsed.size(); i++) {
            requireInOrder(parsed.get(i - 1), parsed.get(i), order);
        }
        return new Chunk(parsed.getFirst(), parsed.getLast(), Digest.of(records.stream()));
    }

    private static void requireInOrder(ParsedRecord earlier, ParsedRecord later, ReferenceOrder order) {
        if (order.compare(earlier, later) > 0) {
            throw new IllegalStateException("Out of order:\n" + earlier.record() + "\n" + later.record());
        }
    }

    static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
