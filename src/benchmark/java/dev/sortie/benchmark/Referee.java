package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.Order.Ranked;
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
final class Referee {
    /** An output that has passed. Knowing it again is far quicker than reading its records. */
    private record Passed(long size, long checksum, boolean stable) {}

    /** Records that follow one another and are in order. */
    private record Stretch(Ranked first, Ranked last, Digest digest) {}

    private static final int STRETCH_RECORDS = 1024;

    private final Task task;
    private final Optional<Selection> selection;
    private final Digest exact;
    private final Set<Passed> passed = new HashSet<>();

    /** The input is the plain one, whatever packing the contenders get. */
    Referee(Task task, Path input) throws IOException {
        this.task = task;
        selection =
                task.limit().isPresent() || task.unique() ? Optional.of(new Selection(task, input)) : Optional.empty();
        try (Stream<String> records = task.dataset().records(input)) {
            exact = selection.map(Selection::digest).orElseGet(() -> Digest.of(records));
        }
    }

    /** Throws {@link IllegalStateException} if the output is wrong. */
    void check(Path output, boolean stable) throws IOException {
        try (var bytes = new CheckedInputStream(Files.newInputStream(output), new CRC32C())) {
            long size = bytes.transferTo(OutputStream.nullOutputStream());
            var candidate = new Passed(size, bytes.getChecksum().getValue(), stable);
            if (!passed.contains(candidate)) {
                checkRecords(output, new Order(task, stable), stable || selection.isEmpty() ? exact : choice(output));
                passed.add(candidate);
            }
        }
    }

    private Digest choice(Path output) throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(task.output().unpack(output), UTF_8))) {
            List<String> chosen =
                    lines.lines().skip(task.dataset().header().size()).toList();
            require(selection.orElseThrow().allows(chosen), "The wrong records were kept");
            return Digest.of(chosen.stream());
        }
    }

    private void checkRecords(Path output, Order order, Digest expected) throws IOException {
        Dataset dataset = task.dataset();
        try (var bytes = BoundedInputStream.builder()
                .setInputStream(task.output().unpack(output))
                .get()) {
            byte[] top = dataset.top().getBytes(UTF_8);
            require(Arrays.equals(bytes.readNBytes(top.length), top), "The header is not on top");
            Digest found = digestInOrder(new BufferedReader(new InputStreamReader(bytes, UTF_8)).lines(), order);
            require(found.equals(expected), "Expected " + expected + " but found " + found);
            // Reading by lines hides a changed or missing line end.
            long lineEnds = expected.records() * dataset.format().lineEnd.length();
            require(bytes.getCount() == top.length + expected.bytes() + lineEnds, "The line ends have changed");
        }
    }

    /** Checks stretches on every core, and then the seams between them. */
    private static Digest digestInOrder(Stream<String> records, Order order) {
        int cores = Runtime.getRuntime().availableProcessors();
        return records.gather(Gatherers.windowFixed(STRETCH_RECORDS))
                .gather(Gatherers.mapConcurrent(2 * cores, window -> stretch(window, order)))
                .reduce((before, after) -> {
                    requireInOrder(before.last(), after.first(), order);
                    return new Stretch(
                            before.first(), after.last(), before.digest().plus(after.digest()));
                })
                .map(Stretch::digest)
                .orElse(Digest.NONE);
    }

    private static Stretch stretch(List<String> records, Order order) {
        List<Ranked> ranked = records.stream().map(order::rank).toList();
        for (int i = 1; i < ranked.size(); i++) {
            requireInOrder(ranked.get(i - 1), ranked.get(i), order);
        }
        return new Stretch(ranked.getFirst(), ranked.getLast(), Digest.of(records.stream()));
    }

    private static void requireInOrder(Ranked earlier, Ranked later, Order order) {
        if (order.compare(earlier, later) > 0) {
            throw new IllegalStateException("Out of order:\n" + earlier.record() + "\n" + later.record());
        }
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalStateException(fault);
        }
    }
}
