package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.measurements.StoreJobRunner.Round;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Measures how evenly three and five replicas share a job from file to file, and how its total CPU time grows. */
final class BalanceMeasurement {
    private BalanceMeasurement() {}

    static String measure(Options options, ServerPool servers, Path input, Path output, FigureSink figures)
            throws Exception {
        var jobs = StoreJobRunner.fileToFile(servers.store(), input, output);
        var table = new FigureTable(
                figures,
                "seconds",
                "cpu_seconds",
                "cpu_over_three_replicas",
                "most_cpu_over_even",
                "most_read_over_even",
                "most_written_over_even");
        var cpuSeconds = new ArrayList<Double>();
        for (int size : List.of(3, 5)) {
            try (var cluster = LocalCluster.onSharedCores(servers, size, StoreJobRunner.SMALL_MEMORY)) {
                List<Round> rounds = jobs.run(cluster, options);
                cpuSeconds.add(Median.of(rounds, Round::totalCpuSeconds).orElseThrow());
                table.addRow(
                        "replicas=" + size,
                        Median.of(rounds, Round::seconds).orElseThrow(),
                        cpuSeconds.getLast(),
                        cpuSeconds.getLast() / cpuSeconds.getFirst(),
                        largestShare(rounds, Round::cpuSeconds),
                        largestShare(rounds, Round::bytesRead),
                        largestShare(rounds, Round::bytesWritten));
            }
        }
        return table.toString();
    }

    /** The busiest replica's share as a multiple of an even share, in the median round. */
    private static double largestShare(List<Round> rounds, Function<Round, List<Double>> byReplica) {
        return Median.of(rounds, round -> {
                    var shares = byReplica.apply(round).stream()
                            .mapToDouble(Double::doubleValue)
                            .summaryStatistics();
                    return shares.getMax() / shares.getAverage();
                })
                .orElseThrow();
    }
}
