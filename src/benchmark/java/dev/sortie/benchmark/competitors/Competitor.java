package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A program that sorts one file into another: an interface of Sortie, or a peer. One instance serves the whole run, so
 * it can keep a warm process or connection.
 */
public interface Competitor extends AutoCloseable {
    /** The part of the work that is timed. The input of a merge is a directory. The output does not exist beforehand. */
    @FunctionalInterface
    interface Sort {
        void run(Path input, Path output) throws Exception;
    }

    /** The name used in options and in the CSV file. */
    String id();

    /** A peer's version, or empty for Sortie. */
    default String version() {
        return "";
    }

    /** The name shown in tables and charts, including a peer's version. */
    String name();

    /** One competitor for each way in which this one can do {@code task}, where the fastest depends on the input. */
    default List<Competitor> variants(SortTask task) {
        return List.of(this);
    }

    /** Does the untimed setup for {@code task} and returns the sort to time, or empty if the task is unsupported. */
    Optional<Sort> prepare(SortTask task) throws Exception;

    /** Called after each round, untimed, by a competitor that writes several files, to join them as {@code output}. */
    default void collect(SortTask task, Path output) throws Exception {}

    /** Called after each round, untimed, to remove what the round left besides its output, such as a stored job. */
    default void cleanUp(SortTask task) throws Exception {}

    /** Whether this is Sortie rather than a peer. Only Sortie's output has to be stably sorted. */
    default boolean isSortie() {
        return false;
    }

    @Override
    default void close() throws Exception {}
}
