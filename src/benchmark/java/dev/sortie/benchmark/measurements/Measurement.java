package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.Workload;
import java.io.IOException;
import java.nio.file.Path;

/** The measurements besides the sorting workloads, which {@code --probes} selects. */
public enum Measurement {
    SYNC,
    TAIL,
    LATENCY,
    FIRST,
    CORES,
    ECHO,
    AUDIT,
    CROWD,
    FAIRNESS,
    CLUSTER,
    REPLICATION,
    CATALOG,
    SCALING,
    BALANCE,
    LARGE,
    S3,
    REMOTE,
    OPERATIONS,
    INCREMENTS,
    LOOKUPS;

    /**
     * Runs the measurement, adds its numbers to {@code figures}, and returns them as text to print.
     *
     * @param output a path for temporary output, which does not exist yet
     */
    public String measure(Options options, ServerPool servers, Path output, FigureSink figures) throws Exception {
        return switch (this) {
            case SYNC -> DiskSyncMeasurement.measure(lines(options), output, figures);
            case TAIL -> LastPageMeasurement.measure(server(servers), lines(options), output, figures);
            case LATENCY -> LatencyMeasurement.measure(server(servers), lines(options), output, figures);
            case FIRST -> FirstRequestMeasurement.measure(servers, lines(options), output, figures);
            case CORES -> CoreScalingMeasurement.measure(options, servers.commandLine(), output, figures);
            case ECHO -> RequestOverheadMeasurement.measure(options, server(servers), output.getParent(), figures);
            case AUDIT -> AuditLogMeasurement.measure(options, servers, figures);
            case CROWD -> ThroughputMeasurement.measure(server(servers), options.warmUps(), figures);
            case FAIRNESS -> FairnessMeasurement.measure(options, servers, output, figures);
            case CLUSTER -> new ClusterScalingMeasurement(options, servers, lines(options), output, figures).measure();
            case REPLICATION -> ReplicationMeasurement.measure(options, servers, lines(options), output, figures);
            case CATALOG -> CatalogMeasurement.measure(options, servers, figures);
            case SCALING -> StoreScalingMeasurement.measure(options, servers, lines(options), output, figures);
            case BALANCE -> BalanceMeasurement.measure(options, servers, lines(options), output, figures);
            case LARGE -> LargeJobMeasurement.measure(options, servers, output, figures);
            case S3 -> S3Measurement.measure(options, servers, lines(options), figures);
            case OPERATIONS -> OperationsMeasurement.measure(options, servers, output, figures);
            case INCREMENTS -> IncrementsMeasurement.measure(options, servers, lines(options), output, figures);
            case LOOKUPS -> LookupMeasurement.measure(options, servers, figures);
            case REMOTE -> RemoteReadMeasurement.measure(options, servers, lines(options), figures);
        };
    }

    /** Whether {@code --size} affects the figures. Measurements of small requests generate their own input. */
    public boolean dependsOnSize() {
        return this != ECHO && this != AUDIT && this != CROWD && this != FAIRNESS && this != CATALOG;
    }

    private static Path lines(Options options) throws IOException {
        return options.inputs().of(Workload.LINES.task.dataset());
    }

    private static ServerProcess server(ServerPool servers) throws Exception {
        return servers.with(Workload.LINES.task.memoryMebibytes());
    }
}
