package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.workloads.SortTask;
import java.util.Optional;

/**
 * Shuffles with GNU shuf, which comes with GNU sort. It holds the whole input in memory, and so ignores a task's memory
 * limit.
 */
record GnuShuf(@Override String version) implements Competitor {
    @Override
    public String id() {
        return "shuf";
    }

    @Override
    public String name() {
        return "GNU shuf " + version + " (no memory limit)";
    }

    @Override
    public Optional<Sort> prepare(SortTask task) {
        return task.isShuffle()
                ? Optional.of((input, output) ->
                        Commands.run(new ProcessBuilder("shuf", "-o", output.toString(), input.toString())))
                : Optional.empty();
    }
}
