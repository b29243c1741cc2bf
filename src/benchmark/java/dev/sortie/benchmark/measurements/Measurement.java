package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.workloads.Workload;
import java.nio.file.Path;

/** The measurements of Sortie itself, rather than against peers, that {@code --probes} selects. */
public enum Measurement {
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

    /**
     * Runs the measurement, adds its numbers to {@code figures}, and returns them as text to print.
     *
     * @param input the plain input of {@link Workload#LINES}
     * @param output a path for temporary output, which does not exist yet
     */
    public String measure(Options options, ServerPool servers, Path input, Path output) throws Exception {
        return switch (this) {
            case SYNC -> DiskSyncMeasurement.measure(input, output);
            case TAIL ->
                LastPageMeasurement.measure(servers.with(Workload.LINES.task.memoryMebibytes()), input, output);
            case LATENCY ->
                LatencyMeasurement.measure(servers.with(Workload.LINES.task.memoryMebibytes()), input, output);
            case FIRST -> FirstRequestMeasurement.measure(servers, input, output);
            case CORES -> CoreScalingMeasurement.measure(options, servers.commandLine(), output);
            case ECHO ->
                RequestOverheadMeasurement.measure(
                        options, servers.with(Workload.LINES.task.memoryMebibytes()), output.getParent());
            case CROWD ->
                ThroughputMeasurement.measure(servers.with(Workload.LINES.task.memoryMebibytes()), options.warmUps());
            case CLUSTER -> new ClusterScalingMeasurement(options, servers, input, output).measure();
            case REPLICATION -> ReplicationMeasurement.measure(options, servers, input, output);
            case CATALOG -> CatalogMeasurement.measure(options, servers);
        };
    }
}
