package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.util.Optional;

/** A job with one copy on replicas that share this machine's cores, uploaded to and downloaded from the first. */
record SortieClusterJob(LocalCluster cluster) implements Competitor {
    static final int REPLICAS = 3;

    @Override
    public String name() {
        return "Sortie cluster";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    /** The fleet's memory is fixed, so it sits out the tasks that set their own. */
    @Override
    public Optional<Sort> prepare(SortTask task) {
        return task.memoryMebibytes().isPresent()
                ? Optional.empty()
                : Optional.of(SortieJob.calls(cluster.job(0), task, "copies=1"));
    }

    @Override
    public void cleanUp(SortTask task) throws IOException, InterruptedException {
        Commands.curl("-X", "DELETE", cluster.job(0));
    }

    @Override
    public void close() throws InterruptedException {
        cluster.close();
    }
}
