package dev.sortie.benchmark;

import java.nio.file.Path;

/** The measurements that are no race. Each is offered the input of {@link Workload#LINES}, and gives its figures as text. */
enum Probe {
    SYNC,
    TAIL,
    LATENCY,
    FIRST,
    CORES,
    ECHO,
    CROWD,
    CLUSTER,
    REPLICATION,
    CATALOG;

    /** The output does not exist beforehand. */
    String measure(Options options, Servers servers, Path input, Path output) throws Exception {
        return switch (this) {
            case SYNC -> SyncProbe.measure(input, output);
            case TAIL -> TailProbe.measure(servers.with(Workload.LINES.task.memoryMebibytes()), input, output);
            case LATENCY -> LatencyProbe.measure(servers.with(Workload.LINES.task.memoryMebibytes()), input, output);
            case FIRST -> FirstProbe.measure(servers, input, output);
            case CORES -> CoresProbe.measure(options, servers.commandLine(), output);
            case ECHO ->
                EchoProbe.measure(options, servers.with(Workload.LINES.task.memoryMebibytes()), output.getParent());
            case CROWD -> CrowdProbe.measure(servers.with(Workload.LINES.task.memoryMebibytes()), options.warmUps());
            case CLUSTER -> new ClusterProbe(options, servers, input, output).measure();
            case REPLICATION -> ReplicationProbe.measure(options, servers, input, output);
            case CATALOG -> CatalogProbe.measure(options, servers);
        };
    }
}
