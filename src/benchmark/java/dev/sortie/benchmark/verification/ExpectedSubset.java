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

/** The records that a task with a limit or unique keys keeps, in order: among equal keys, the earliest. */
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

    /** Whether these are different records of the input with the same keys, which is all that is asked of a peer. */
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
