package dev.sortie.benchmark.measurements;

import static dev.sortie.benchmark.measurements.ClusterJobRunner.Route.WHOLE;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.measurements.ClusterJobRunner.Round;
import dev.sortie.benchmark.measurements.ClusterJobRunner.Route;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Compares the CPU time of a job with two copies on three replicas, with and without encryption, with that of a job on
 * a single replica.
 */
final class ReplicationMeasurement {
    private static final String HEADINGS = """
            | replicas | route | seconds | CPU seconds | CPU relative to one replica |
            | --- | --- | ---: | ---: | ---: |""";

    private ReplicationMeasurement() {}

    static String measure(Options options, ServerPool servers, Path input, Path output, FigureSink figures)
            throws Exception {
        var jobs = new ClusterJobRunner(input, output);
        var table = new StringJoiner("\n").add(HEADINGS);
        var smallJobs = new StringJoiner("\n");
        List<Round> single;
        try (LocalCluster one = LocalCluster.onSharedCores(servers, 1)) {
            single = jobs.run(one, WHOLE, 1, options.warmUps(), options.rounds());
            table.add(row("1", "replicas=1", WHOLE, single, single, figures));
        }
        for (boolean encrypt : List.of(false, true)) {
            String title = encrypt ? "encrypted" : "unencrypted";
            String setup = "replicas=3 encrypt=" + encrypt;
            try (LocalCluster three = LocalCluster.onSharedCores(servers, 3, "--sortie.cluster.encrypt=" + encrypt)) {
                for (Route route : Route.values()) {
                    List<Round> rounds = jobs.run(three, route, 2, options.warmUps(), options.rounds());
                    table.add(row("3, " + title, setup, route, rounds, single, figures));
                }
                smallJobs.add("- " + title + ": " + SmallJobMeasurement.measure(three, input, output, setup, figures));
            }
        }
        return table + "\n\n" + smallJobs;
    }

    private static String row(
            String title, String setup, Route route, List<Round> rounds, List<Round> single, FigureSink figures) {
        double cpuSeconds = Median.of(rounds, Round::totalCpuSeconds).orElseThrow();
        double seconds = Median.of(rounds, Round::seconds).orElseThrow();
        double relativeCpu =
                cpuSeconds / Median.of(single, Round::totalCpuSeconds).orElseThrow();
        String subject = setup + " route=" + Options.id(route);
        figures.add(subject, "seconds", seconds);
        figures.add(subject, "cpu_seconds", cpuSeconds);
        figures.add(subject, "cpu_over_one_replica", relativeCpu);
        return String.format(
                Locale.ROOT,
                "| %s | %s | %.2f | %.2f | %.2f |",
                title,
                Options.id(route),
                seconds,
                cpuSeconds,
                relativeCpu);
    }
}
