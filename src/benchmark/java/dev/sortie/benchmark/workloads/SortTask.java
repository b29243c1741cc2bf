package dev.sortie.benchmark.workloads;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.FileEncoding;
import java.util.List;
import java.util.OptionalInt;

/**
 * A sort to perform, described independently of any competitor.
 *
 * @param keys the sort keys, or empty to sort by the whole record
 * @param memoryMebibytes the memory limit, or empty for the competitor's default
 * @param limit the number of leading records to return, or empty for all
 * @param unique whether to return only one record for each key
 */
public record SortTask(
        Dataset dataset,
        List<SortKey> keys,
        OptionalInt memoryMebibytes,
        OptionalInt limit,
        boolean unique,
        FileEncoding input,
        FileEncoding output,
        Operation operation) {
    static SortTask sort(Dataset dataset, SortKey... keys) {
        return new SortTask(
                dataset,
                List.of(keys),
                OptionalInt.empty(),
                OptionalInt.empty(),
                false,
                FileEncoding.PLAIN,
                FileEncoding.PLAIN,
                new Operation.Sort());
    }

    SortTask withinMebibytes(int memory) {
        return new SortTask(dataset, keys, OptionalInt.of(memory), limit, unique, input, output, operation);
    }

    SortTask first(int records) {
        return new SortTask(dataset, keys, memoryMebibytes, OptionalInt.of(records), unique, input, output, operation);
    }

    SortTask onePerKey() {
        return new SortTask(dataset, keys, memoryMebibytes, limit, true, input, output, operation);
    }

    SortTask with(Operation other) {
        return new SortTask(dataset, keys, memoryMebibytes, limit, unique, input, output, other);
    }

    SortTask on(Dataset other) {
        return new SortTask(other, keys, memoryMebibytes, limit, unique, input, output, operation);
    }

    SortTask from(FileEncoding encoding) {
        return new SortTask(dataset, keys, memoryMebibytes, limit, unique, encoding, output, operation);
    }

    SortTask to(FileEncoding encoding) {
        return new SortTask(dataset, keys, memoryMebibytes, limit, unique, input, encoding, operation);
    }

    public boolean isMerge() {
        return operation instanceof Operation.Merge;
    }

    public boolean isShuffle() {
        return operation instanceof Operation.Shuffle;
    }
}
