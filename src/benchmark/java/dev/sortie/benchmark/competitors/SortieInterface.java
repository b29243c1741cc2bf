package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;

/** The interfaces of Sortie that {@code --interfaces} selects. Each is timed as a separate competitor. */
public enum SortieInterface {
    SINGLE_CALL,
    JOB,
    CLUSTER,
    COMMAND_LINE;

    public Competitor open(ServerPool servers) throws Exception {
        return switch (this) {
            case SINGLE_CALL -> new SortieSingleCall(servers);
            case JOB -> new SortieJob(servers);
            case CLUSTER -> new SortieClusterJob(LocalCluster.onSharedCores(servers, SortieClusterJob.REPLICAS));
            case COMMAND_LINE -> servers.commandLine();
        };
    }
}
