package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.ReadOptions;

/** The parameters of a sort, from the HTTP API or the command line. */
public record SortRequest(ReadOptions options, LimitSpec limitSpec) {
    /** What to select from runs that are sorted by all keys. A limit must wait for the {@link SecondSort}, if there is one. */
    public LimitSpec beforeSecondSort() {
        return options.needsSecondSort() ? limitSpec.unbounded() : limitSpec;
    }

    /** What to select from runs that are in the order of the result. */
    public LimitSpec afterSecondSort() {
        return options.needsSecondSort() ? limitSpec.ungrouped() : limitSpec;
    }
}
