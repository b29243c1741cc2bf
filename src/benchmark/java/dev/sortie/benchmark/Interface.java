package dev.sortie.benchmark;

/** The ways into Sortie. Each is a contender with ratios of its own. */
enum Interface {
    SINGLE_CALL,
    JOB;

    Contender open(Servers servers) {
        return switch (this) {
            case SINGLE_CALL -> new SingleCall(servers);
            case JOB -> new JobCalls(servers);
        };
    }
}
