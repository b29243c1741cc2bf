package dev.sortie.benchmark;

import java.io.IOException;

/** The ways into Sortie. Each is a contender with ratios of its own. */
enum Interface {
    SINGLE_CALL,
    JOB,
    COMMAND_LINE;

    Contender open(Servers servers) throws IOException, InterruptedException {
        return switch (this) {
            case SINGLE_CALL -> new SingleCall(servers);
            case JOB -> new JobCalls(servers);
            case COMMAND_LINE -> servers.commandLine();
        };
    }
}
