package dev.sortie.benchmark.verification;

import dev.sortie.benchmark.verification.ReferenceOrder.ParsedRecord;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The records that a task with a limit or {@code unique} must return, in order. Among records with equal keys, the
 * earliest in the input are kept.
 */
final class ExpectedSubset {
    private final SortTask task;
    private final Path input;
    private final List<ParsedRecord> kept;

    ExpectedSubset(SortTask task, Path input) throws IOException {
        this.task = task;
        this.input = input;
        var order = new ReferenceOrder(task, !task.unique());
        var best = new TreeSet<>(order);
        int limit = task.limit().orElse(Integer.MAX_VALUE);
        try (Stream<String> records = task.dataset().records(input)) {
            records.map(order::parse).forEach(record -> {
                if (best.add(record) && best.size() > limit) {
                    best.removeLast();
                }
            });
        }
        kept = List.copyOf(best);
    }

    Digest digest() {
        return Digest.of(kept.stream().map(ParsedRecord::record));
    }

    /**
     * Whether {@code chosen} is a valid result for a peer, which need not be stable: distinct records of the input,
     * with the same keys as the expected records.
     */
    boolean allows(List<String> chosen) throws IOException {
        var order = new ReferenceOrder(task, false);
        if (chosen.size() != kept.size()
                || IntStream.range(0, kept.size())
                        .anyMatch(i -> order.compare(kept.get(i), order.parse(chosen.get(i))) != 0)) {
            return false;
        }
        try (Stream<String> records = task.dataset().records(input)) {
            return records.filter(new HashSet<>(chosen)::contains).count() == chosen.size();
        }
    }
}
