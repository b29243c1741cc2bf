package dev.sortie.benchmark.workloads;

/** What a {@link SortTask} does with its records. */
public sealed interface Operation {
    /** Sorts them by the task's keys. */
    record Sort() implements Operation {}

    /** Merges {@code files} sorted files. The task's input is their directory. */
    record Merge(int files) implements Operation {}

    /** Puts the records in a random order. The task has no keys. */
    record Shuffle() implements Operation {}

    /**
     * Sorts, and keeps the first {@code keep} records for each value of {@code group}. The task's last key ranks the
     * records of a group, and only {@code group} may come before it.
     */
    record FirstOfGroup(SortKey group, int keep) implements Operation {}
}
