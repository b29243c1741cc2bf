package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.workloads.SortTask;
import java.util.Optional;

/**
 * One of the ways in which a peer can do a task. The peer owns the process or connection.
 *
 * @see Competitor#variants
 */
record Variant(Competitor peer, String label, Setup setup) implements Competitor {
    @FunctionalInterface
    interface Setup {
        Optional<Sort> prepare(SortTask task) throws Exception;
    }

    @Override
    public String id() {
        return peer.id() + "-" + label;
    }

    @Override
    public String name() {
        return peer.name() + ", " + label;
    }

    @Override
    public Optional<Sort> prepare(SortTask task) throws Exception {
        return setup.prepare(task);
    }
}
