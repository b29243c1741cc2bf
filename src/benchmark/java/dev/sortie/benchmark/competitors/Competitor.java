package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.Optional;

/** One way to sort a file into another. It lives for the whole benchmark, so it may stay warm. */
public interface Competitor extends AutoCloseable {
    /** The part of the work that is timed. The output does not exist beforehand. */
    @FunctionalInterface
    interface Sort {
        void run(Path input, Path output) throws Exception;
    }

    /** The heading of its column, with a peer's version. */
    String name();

    /** Gets ready, outside the timing, for a task's rounds; empty if it cannot do that task. */
    Optional<Sort> prepare(SortTask task) throws Exception;

    /** Removes, outside the timing, what a round has left besides its output. */
    default void cleanUp(SortTask task) throws Exception {}

    /** Whether it is Sortie, which is held to stability and which the peers are compared with. */
    default boolean isSortie() {
        return false;
    }

    @Override
    default void close() throws Exception {}
}
