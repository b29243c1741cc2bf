package dev.sortie.benchmark.verification;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.verification.ReferenceOrder.ParsedRecord;
import dev.sortie.benchmark.workloads.Operation.FirstOfGroup;
import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The records that a task with a limit or {@code unique} must return, in order. Among records with equal keys, the
 * earliest in the input are kept.
 */
final class ExpectedSubset {
    private final SortTask task;
    private final List<Path> inputs;
    private final List<ParsedRecord> kept;

    ExpectedSubset(SortTask task, List<Path> inputs) {
        this.task = task;
        this.inputs = inputs;
        try (Stream<String> records = task.dataset().records(inputs)) {
            kept = task.operation() instanceof FirstOfGroup grouping
                    ? firstOfEachGroup(records, grouping)
                    : first(records);
        }
    }

    static boolean appliesTo(SortTask task) {
        return task.limit().isPresent() || task.unique() || task.operation() instanceof FirstOfGroup;
    }

    private List<ParsedRecord> first(Stream<String> records) {
        var order = new ReferenceOrder(task, !task.unique());
        var best = new TreeSet<>(order);
        records.map(order::parse)
                .forEach(record -> offer(best, record, task.limit().orElse(Integer.MAX_VALUE)));
        return List.copyOf(best);
    }

    private List<ParsedRecord> firstOfEachGroup(Stream<String> records, FirstOfGroup grouping) {
        var order = new ReferenceOrder(task, true);
        UnaryOperator<String> group =
                Format.reader(task.dataset(), grouping.group().field());
        var groups = new HashMap<String, TreeSet<ParsedRecord>>();
        records.forEach(record -> offer(
                groups.computeIfAbsent(group.apply(record), _ -> new TreeSet<>(order)),
                order.parse(record),
                grouping.keep()));
        return groups.values().parallelStream()
                .flatMap(TreeSet::stream)
                .sorted(order)
                .toList();
    }

    private static void offer(TreeSet<ParsedRecord> best, ParsedRecord record, int limit) {
        if (best.add(record) && best.size() > limit) {
            best.removeLast();
        }
    }

    Digest digest() {
        return Digest.of(kept.stream().map(ParsedRecord::record));
    }

    /**
     * Whether {@code chosen} is a valid result for a peer, which need not be stable: distinct records of the input,
     * with the same keys as the expected records.
     */
    boolean allows(List<String> chosen) {
        var order = new ReferenceOrder(task, false);
        if (chosen.size() != kept.size()
                || IntStream.range(0, kept.size())
                        .anyMatch(i -> order.compare(kept.get(i), order.parse(chosen.get(i))) != 0)) {
            return false;
        }
        if (task.operation() instanceof FirstOfGroup grouping
                && !groupSizes(chosen.stream(), grouping)
                        .equals(groupSizes(kept.stream().map(ParsedRecord::record), grouping))) {
            return false;
        }
        try (Stream<String> records = task.dataset().records(inputs)) {
            return records.filter(new HashSet<>(chosen)::contains).count() == chosen.size();
        }
    }

    private Map<String, Long> groupSizes(Stream<String> records, FirstOfGroup grouping) {
        return records.collect(
                groupingBy(Format.reader(task.dataset(), grouping.group().field()), counting()));
    }
}
