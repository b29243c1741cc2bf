package dev.sortie.benchmark;

import java.util.List;
import java.util.OptionalInt;

/**
 * What a contender is asked to do, in terms that are no contender's own.
 *
 * @param keys none stands for the whole record
 * @param memoryMebibytes the memory that it may use, if not what it likes
 * @param limit how many of the first records are wanted, if not all
 */
record Task(
        Dataset dataset,
        List<Key> keys,
        OptionalInt memoryMebibytes,
        OptionalInt limit,
        Packing input,
        Packing output) {
    static Task sort(Dataset dataset, Key... keys) {
        return new Task(dataset, List.of(keys), OptionalInt.empty(), OptionalInt.empty(), Packing.PLAIN, Packing.PLAIN);
    }

    Task withinMebibytes(int memory) {
        return new Task(dataset, keys, OptionalInt.of(memory), limit, input, output);
    }

    Task first(int records) {
        return new Task(dataset, keys, memoryMebibytes, OptionalInt.of(records), input, output);
    }

    Task on(Dataset other) {
        return new Task(other, keys, memoryMebibytes, limit, input, output);
    }

    Task from(Packing packing) {
        return new Task(dataset, keys, memoryMebibytes, limit, packing, output);
    }

    Task to(Packing packing) {
        return new Task(dataset, keys, memoryMebibytes, limit, input, packing);
    }
}
