package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.processes.ServerPool;
import java.util.OptionalInt;

/** The interfaces of Sortie that {@code --interfaces} selects. Each is timed as a separate competitor. */
public enum SortieInterface {
    SINGLE_CALL,
    JOB,
    CLUSTER,
    STORE,
    STORE_CLUSTER,
    COMMAND_LINE;

    public Competitor open(ServerPool servers) throws Exception {
        return switch (this) {
            case SINGLE_CALL -> new SortieSingleCall(servers);
            case JOB -> new SortieJob(servers);
            case CLUSTER -> new SortieClusterJob(servers.clusterWith(OptionalInt.empty()));
            case STORE -> new SortieStoreJob(servers, false);
            case STORE_CLUSTER -> new SortieStoreJob(servers, true);
            case COMMAND_LINE -> servers.commandLine();
        };
    }
}
