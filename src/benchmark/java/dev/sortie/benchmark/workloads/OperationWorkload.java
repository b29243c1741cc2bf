package dev.sortie.benchmark.workloads;

import static dev.sortie.benchmark.workloads.SortKey.ascending;
import static dev.sortie.benchmark.workloads.SortKey.descending;
import static dev.sortie.benchmark.workloads.SortTask.sort;

import dev.sortie.benchmark.data.Events;

/** The workloads of the {@code operations} probe, as selected by {@code --operations}. */
public enum OperationWorkload {
    MERGE_LINES,
    MERGE_NDJSON,
    SHUFFLE,
    SHUFFLE_256MB,
    /** The earliest event of each user, in order of time. */
    UNIQUE,
    /** The three greatest amounts of each user, in order of user. */
    TOP_THREE;

    private static final Operation MERGE = new Operation.Merge(16);
    private static final SortKey USER = ascending(Events.USER, SortKey.Type.INTEGER);

    /** With {@code x} random events for each possible user, {@code (1 - exp(-x)) / x} are a user's first: here half. */
    private static final double EVENTS_FOR_HALF_REPEATS = 1.594;

    /** Gives about 100,000 groups in 1 GB. */
    private static final double EVENTS_PER_GROUP = 42;

    /** The task for an input of {@code size} bytes. */
    public SortTask task(long size) {
        return switch (this) {
            case MERGE_LINES -> Workload.LINES.task.with(MERGE);
            case MERGE_NDJSON -> Workload.NDJSON.task.with(MERGE);
            case SHUFFLE -> Workload.LINES.task.with(new Operation.Shuffle());
            case SHUFFLE_256MB -> SHUFFLE.task(size).withinMebibytes(256);
            case UNIQUE ->
                Workload.NDJSON
                        .task
                        .on(Events.perUser(EVENTS_FOR_HALF_REPEATS, size))
                        .with(new Operation.FirstOfGroup(USER, 1));
            case TOP_THREE ->
                sort(Events.perUser(EVENTS_PER_GROUP, size), USER, descending("amount", SortKey.Type.MONEY))
                        .with(new Operation.FirstOfGroup(USER, 3));
        };
    }
}
