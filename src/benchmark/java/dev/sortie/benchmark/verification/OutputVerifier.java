package dev.sortie.benchmark.verification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.verification.ReferenceOrder.ParsedRecord;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
 * Checks outputs, with none of the service's code. Every contender must return the header and the right records, byte
 * for byte, with their keys in order. Only Sortie must be stable.
 *
 * <p>That goes for a peer that parses records and prints them anew, too: those inputs are written as it prints them.
 *
 * <p>Where a limit or unique keys leave records out, a peer may choose among those with equal keys.
 */
public final class OutputVerifier {
    /** An output that has passed. Knowing it again is far quicker than reading its records. */
    private record Verified(long size, long checksum, boolean stable) {}

    /** Records that follow one another and are in order. */
    private record Chunk(ParsedRecord first, ParsedRecord last, Digest digest) {}

    private static final int CHUNK_RECORDS = 1024;

    private final SortTask task;
    private final Optional<ExpectedSubset> subset;
    private final Digest exact;
    private final Set<Verified> verified = new HashSet<>();

    /** The input is the plain one, whatever packing the contenders get. */
    public OutputVerifier(SortTask task, Path input) throws IOException {
        this.task = task;
        subset = task.limit().isPresent() || task.unique()
                ? Optional.of(new ExpectedSubset(task, input))
                : Optional.empty();
        try (Stream<String> records = task.dataset().records(input)) {
            exact = subset.map(ExpectedSubset::digest).orElseGet(() -> Digest.of(records));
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
                verified.add(candidate);
            }
        }
    }

    private Digest digestOfValidSubset(Path output) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(task.output().decode(output), UTF_8))) {
            List<String> chosen =
                    lines.lines().skip(task.dataset().header().size()).toList();
            require(subset.orElseThrow().allows(chosen), "The wrong records were kept");
            return Digest.of(chosen.stream());
        }
    }

    private void checkRecords(Path output, ReferenceOrder order, Digest expected) throws IOException {
        Dataset dataset = task.dataset();
        try (var bytes = BoundedInputStream.builder()
                .setInputStream(task.output().decode(output))
                .get()) {
            byte[] headerText = dataset.headerText().getBytes(UTF_8);
            require(Arrays.equals(bytes.readNBytes(headerText.length), headerText), "The header is not on top");
            Digest found = digestInOrder(new BufferedReader(new InputStreamReader(bytes, UTF_8)).lines(), order);
            require(found.equals(expected), "Expected " + expected + " but found " + found);
            // Reading by lines hides a changed or missing line end.
            long lineEnds = expected.records() * dataset.format().lineEnd.length();
            require(bytes.getCount() == headerText.length + expected.bytes() + lineEnds, "The line ends have changed");
        }
    }

    /** Checks stretches on every core, and then the seams between them. */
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

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalStateException(message);
        }
    }
}
