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

/** The order that a task's output must have, implemented independently of the service. A shuffle has only ties. */
public final class ReferenceOrder implements Comparator<ReferenceOrder.ParsedRecord> {
    /** A record with its keys parsed by {@link ReferenceKeys}, so that repeated comparisons do not parse them again. */
    public record ParsedRecord(String record, Comparable<?>[] keyValues) {}

    private final boolean byWholeRecord;
    private final List<SortKey> keys;
    private final List<UnaryOperator<String>> readers;

    /**
     * If {@code stable}, ties are broken by position in the input. A task without keys needs no tie-breaker, because
     * its equal records are identical.
     */
    public ReferenceOrder(SortTask task, boolean stable) {
        byWholeRecord = task.keys().isEmpty() && !task.isShuffle();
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
    @SuppressWarnings("unchecked") // All values of one key have the same class.
    public int compare(ParsedRecord left, ParsedRecord right) {
        for (int i = 0; i < keys.size(); i++) {
            int sign = ((Comparable<Object>) left.keyValues[i]).compareTo(right.keyValues[i]);
            if (sign != 0) {
                return keys.get(i).descending() ? -sign : sign;
            }
        }
        return byWholeRecord ? left.record.compareTo(right.record) : 0;
    }
}
