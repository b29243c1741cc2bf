package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;

/**
 * Sorts as a job with {@code copies=1} on a local cluster. The upload and the download both go to the first replica.
 */
record SortieClusterJob(LocalCluster cluster) implements Competitor {
    @Override
    public String id() {
        return "cluster";
    }

    @Override
    public String name() {
        return "Sortie cluster";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    /** Skips merges, and tasks with a memory limit, because the cluster's memory is fixed when it starts. */
    @Override
    public Optional<Sort> prepare(SortTask task) {
        return task.memoryMebibytes().isPresent() || task.isMerge()
                ? Optional.empty()
                : Optional.of(SortieJob.calls(cluster.job(0), task, "copies=1"));
    }

    @Override
    public void cleanUp(SortTask task) throws IOException, InterruptedException {
        Commands.curl("-X", "DELETE", cluster.job(0));
    }
}
