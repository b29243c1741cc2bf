package dev.sortie.benchmark;

import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;

/**
 * What a contender is asked to do, in terms that are no contender's own.
 *
 * @param keys none stands for the whole record
 * @param memoryMebibytes the memory that it may use, if not what it likes
 * @param limit how many of the first records are wanted, if not all
 */
record Task(Dataset dataset, List<Key> keys, OptionalInt memoryMebibytes, OptionalInt limit) {
    static Task sort(Dataset dataset, Key... keys) {
        return new Task(dataset, List.of(keys), OptionalInt.empty(), OptionalInt.empty());
    }

    Task withinMebibytes(int memory) {
        return new Task(dataset, keys, OptionalInt.of(memory), limit);
    }

    Task first(int records) {
        return new Task(dataset, keys, memoryMebibytes, OptionalInt.of(records));
    }

    /** The order of any sort, in which records with equal keys may come either way. */
    Comparator<String> order() {
        return keys.stream()
                .map(key -> key.order(dataset))
                .reduce(Comparator::thenComparing)
                .orElse(Comparator.naturalOrder());
    }

    /** The order of a stable sort. Without keys, equal records cannot be told apart. */
    Comparator<String> stableOrder() {
        return keys.isEmpty()
                ? order()
                : order().thenComparingLong(record -> Long.parseLong(dataset.value(record, Dataset.SEQUENCE)));
    }
}
