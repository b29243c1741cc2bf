package dev.sortie.benchmark.verification;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.Format;
import dev.sortie.benchmark.workloads.SortKey;
import dev.sortie.benchmark.workloads.SortTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** The referee's order for a task. A record's keys are read once, and then compared as often as is needed. */
public final class ReferenceOrder implements Comparator<ReferenceOrder.ParsedRecord> {
    /** A record with the {@link ReferenceKeys} of its keys. */
    public record ParsedRecord(String record, Comparable<?>[] keyValues) {}

    private final List<SortKey> keys;
    private final List<UnaryOperator<String>> readers;

    /** Unless it is stable, records with equal keys may come either way. Without keys they cannot be told apart. */
    public ReferenceOrder(SortTask task, boolean stable) {
        keys = new ArrayList<>(task.keys());
        if (stable && !keys.isEmpty()) {
            keys.add(SortKey.ascending(Dataset.SEQUENCE, SortKey.Type.INTEGER));
        }
        readers = keys.stream()
                .map(key -> Format.reader(task.dataset(), key.field()))
                .toList();
    }

    public ParsedRecord parse(String record) {
        var keyValues = new Comparable<?>[keys.size()];
        Arrays.setAll(
                keyValues,
                i -> ReferenceKeys.of(keys.get(i).type(), readers.get(i).apply(record)));
        return new ParsedRecord(record, keyValues);
    }

    @Override
    @SuppressWarnings("unchecked") // The ranks of one key are of one class.
    public int compare(ParsedRecord left, ParsedRecord right) {
        for (int i = 0; i < keys.size(); i++) {
            int sign = ((Comparable<Object>) left.keyValues[i]).compareTo(right.keyValues[i]);
            if (sign != 0) {
                return keys.get(i).descending() ? -sign : sign;
            }
        }
        return keys.isEmpty() ? left.record.compareTo(right.record) : 0;
    }
}
