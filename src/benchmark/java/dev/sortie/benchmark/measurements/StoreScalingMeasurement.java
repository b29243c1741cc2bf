package dev.sortie.benchmark.measurements;

import static dev.sortie.benchmark.measurements.StoreJobRunner.SMALL_MEMORY;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.measurements.StoreJobRunner.Round;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import java.nio.file.Path;
import java.util.List;

/** Compares a job from file to file on one replica and on two, each pinned to a core of its own. */
final class StoreScalingMeasurement {
    private StoreScalingMeasurement() {}

    static String measure(Options options, ServerPool servers, Path input, Path output, FigureSink figures)
            throws Exception {
        var jobs = StoreJobRunner.fileToFile(servers.store(), input, output);
        var table = new FigureTable(figures, "seconds", "cpu_seconds", "speedup", "cpu_over_one_replica");
        List<Round> single;
        try (var one = LocalCluster.pinned(servers, 1, SMALL_MEMORY)) {
            single = jobs.run(one, options);
            addRow(table, "replicas=1", single, single);
        }
        for (boolean encrypt : List.of(false, true)) {
            try (var two = LocalCluster.pinned(servers, 2, SMALL_MEMORY, "--sortie.cluster.encrypt=" + encrypt)) {
                addRow(table, "replicas=2 encrypt=" + encrypt, jobs.run(two, options), single);
            }
        }
        return table.toString();
    }

    private static void addRow(FigureTable table, String subject, List<Round> rounds, List<Round> single) {
        double seconds = Median.of(rounds, Round::seconds).orElseThrow();
        double cpuSeconds = Median.of(rounds, Round::totalCpuSeconds).orElseThrow();
        table.addRow(
                subject,
                seconds,
                cpuSeconds,
                Median.of(single, Round::seconds).orElseThrow() / seconds,
                cpuSeconds / Median.of(single, Round::totalCpuSeconds).orElseThrow());
    }
}
