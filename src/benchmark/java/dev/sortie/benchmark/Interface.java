package dev.sortie.benchmark;

/** The ways into Sortie. Each is a contender with ratios of its own. */
enum Interface {
    SINGLE_CALL,
    JOB,
    CLUSTER,
    COMMAND_LINE;

    Contender open(Servers servers) throws Exception {
        return switch (this) {
            case SINGLE_CALL -> new SingleCall(servers);
            case JOB -> new JobCalls(servers);
            case CLUSTER -> new ClusterCalls(Fleet.sharing(servers, ClusterCalls.REPLICAS));
            case COMMAND_LINE -> servers.commandLine();
        };
    }
}
