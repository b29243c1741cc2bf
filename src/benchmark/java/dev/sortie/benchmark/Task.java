package dev.sortie.benchmark;

import java.util.List;
import java.util.OptionalInt;

/**
 * What a contender is asked to do, in terms that are no contender's own.
 *
 * @param keys none stands for the whole record
 * @param memoryMebibytes the memory that it may use, if not what it likes
 * @param limit how many of the first records are wanted, if not all
 * @param unique whether only one record of each key is wanted
 */
record Task(
        Dataset dataset,
        List<Key> keys,
        OptionalInt memoryMebibytes,
        OptionalInt limit,
        boolean unique,
        Packing input,
        Packing output) {
    static Task sort(Dataset dataset, Key... keys) {
        return new Task(
                dataset, List.of(keys), OptionalInt.empty(), OptionalInt.empty(), false, Packing.PLAIN, Packing.PLAIN);
    }

    Task withinMebibytes(int memory) {
        return new Task(dataset, keys, OptionalInt.of(memory), limit, unique, input, output);
    }

    Task first(int records) {
        return new Task(dataset, keys, memoryMebibytes, OptionalInt.of(records), unique, input, output);
    }

    Task onePerKey() {
        return new Task(dataset, keys, memoryMebibytes, limit, true, input, output);
    }

    Task on(Dataset other) {
        return new Task(other, keys, memoryMebibytes, limit, unique, input, output);
    }

    Task from(Packing packing) {
        return new Task(dataset, keys, memoryMebibytes, limit, unique, packing, output);
    }

    Task to(Packing packing) {
        return new Task(dataset, keys, memoryMebibytes, limit, unique, input, packing);
    }
}
