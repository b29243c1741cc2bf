package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * Checks outputs, with none of the service's code. Every contender must return the header and the right records, byte
 * for byte, with their keys in order. Only Sortie must be stable.
 *
 * <p>A limit that falls between equal keys would leave an unstable peer a choice that is refused here. Among the first
 * hundred of a month's milliseconds that is rare, and another seed avoids it.
 */
final class Referee {
    /** An output that has passed. Knowing it again is far quicker than reading its records. */
    private record Passed(long size, long checksum, boolean stable) {}

    private final Task task;
    private final Digest expected;
    private final Set<Passed> passed = new HashSet<>();

    Referee(Task task, Path input) throws IOException {
        this.task = task;
        try (Stream<String> records = records(task, input)) {
            expected = Digest.of(task.limit().isPresent() ? first(task, records) : records);
        }
    }

    /** Throws {@link IllegalStateException} if the output is wrong. */
    void check(Path output, boolean stable) throws IOException {
        try (var bytes = new CheckedInputStream(Files.newInputStream(output), new CRC32C())) {
            long size = bytes.transferTo(OutputStream.nullOutputStream());
            var candidate = new Passed(size, bytes.getChecksum().getValue(), stable);
            if (!passed.contains(candidate)) {
                checkRecords(output, stable);
                passed.add(candidate);
            }
        }
    }

    private void checkRecords(Path output, boolean stable) throws IOException {
        List<String> header = task.dataset().header();
        try (Stream<String> lines = Files.lines(output, ISO_8859_1)) {
            require(lines.limit(header.size()).toList().equals(header), "The header is not on top");
        }
        try (Stream<String> records = records(task, output)) {
            Digest found = Digest.of(records.peek(new OrderCheck(stable ? task.stableOrder() : task.order())));
            require(found.equals(expected), "Expected " + expected + " but found " + found);
        }
        // Reading by lines hides a changed or missing line end.
        long size = Digest.of(header.stream()).bytes() + expected.bytes();
        require(Files.size(output) == size, "The line ends have changed");
    }

    private static Stream<String> records(Task task, Path file) throws IOException {
        return Files.lines(file, ISO_8859_1).skip(task.dataset().header().size());
    }

    private static Stream<String> first(Task task, Stream<String> records) {
        var kept = new PriorityQueue<>(task.stableOrder().reversed());
        int limit = task.limit().orElseThrow();
        records.forEach(record -> {
            if (kept.size() < limit) {
                kept.add(record);
            } else if (kept.comparator().compare(record, kept.peek()) > 0) {
                kept.remove();
                kept.add(record);
            }
        });
        return kept.stream();
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalStateException(fault);
        }
    }

    /** Fails at the first record that belongs before the one it follows. */
    private static final class OrderCheck implements Consumer<String> {
        private final Comparator<String> order;
        private String previous;

        OrderCheck(Comparator<String> order) {
            this.order = order;
        }

        @Override
        public void accept(String record) {
            if (previous != null && order.compare(previous, record) > 0) {
                throw new IllegalStateException("Out of order:\n" + previous + "\n" + record);
            }
            previous = record;
        }
    }
}
