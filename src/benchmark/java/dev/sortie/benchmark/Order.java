package dev.sortie.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** The referee's order for a task. A record's keys are read once, and then compared as often as is needed. */
final class Order implements Comparator<Order.Ranked> {
    /** A record with the {@link Ranks} of its keys. */
    record Ranked(String record, Comparable<?>[] ranks) {}

    private final List<Key> keys;
    private final List<UnaryOperator<String>> readers;

    /** Unless it is stable, records with equal keys may come either way. Without keys they cannot be told apart. */
    Order(Task task, boolean stable) {
        keys = new ArrayList<>(task.keys());
        if (stable && !keys.isEmpty()) {
            keys.add(Key.ascending(Dataset.SEQUENCE, Key.Type.INTEGER));
        }
        readers = keys.stream()
                .map(key -> Format.reader(task.dataset(), key.field()))
                .toList();
    }

    Ranked rank(String record) {
        var ranks = new Comparable<?>[keys.size()];
        Arrays.setAll(ranks, i -> Ranks.of(keys.get(i).type(), readers.get(i).apply(record)));
        return new Ranked(record, ranks);
    }

    @Override
    @SuppressWarnings("unchecked") // The ranks of one key are of one class.
    public int compare(Ranked left, Ranked right) {
        for (int i = 0; i < keys.size(); i++) {
            int sign = ((Comparable<Object>) left.ranks[i]).compareTo(right.ranks[i]);
            if (sign != 0) {
                return keys.get(i).descending() ? -sign : sign;
            }
        }
        return keys.isEmpty() ? left.record.compareTo(right.record) : 0;
    }
}
