package dev.sortie.benchmark.measurements;

import static dev.sortie.benchmark.measurements.ClusterJobRunner.Route.PARTS_AND_SHARDS;
import static dev.sortie.benchmark.measurements.ClusterJobRunner.Route.WHOLE;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.JetSort;
import dev.sortie.benchmark.measurements.ClusterJobRunner.Round;
import dev.sortie.benchmark.measurements.ClusterJobRunner.Route;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Compares a job's time and CPU use on several replicas with a single replica, and with Hazelcast Jet's built-in sort.
 * Only one cluster runs at a time.
 */
final class ClusterScalingMeasurement {
    private static final String HEADINGS = """
            | replicas | route | copies | seconds | CPU seconds | largest share of the CPU time | shares of the records |
            | --- | --- | ---: | ---: | ---: | ---: | --- |""";

    private final Options options;
    private final ServerPool servers;
    private final Path input;
    private final Path output;
    private final ClusterJobRunner jobs;
    private final FigureSink figures;
    private final StringJoiner text = new StringJoiner("\n").add(HEADINGS);

    ClusterScalingMeasurement(Options options, ServerPool servers, Path input, Path output, FigureSink figures)
            throws IOException {
        this.options = options;
        this.servers = servers;
        this.input = input;
        this.output = output;
        this.figures = figures;
        this.jobs = new ClusterJobRunner(input, output);
    }

    String measure() throws Exception {
        try (LocalCluster one = LocalCluster.onSharedCores(servers, 1)) {
            addRow("1", one, WHOLE, 1, options.warmUps());
        }
        try (LocalCluster three = LocalCluster.onSharedCores(servers, 3)) {
            addRow("3", three, WHOLE, 2, options.warmUps());
            addRow("3", three, WHOLE, 1, 0);
            addRow("3", three, PARTS_AND_SHARDS, 1, 0);
        }
        for (int size = 1; size <= 2; size++) {
            try (LocalCluster pinned = LocalCluster.pinned(servers, size)) {
                addRow(size + ", pinned", pinned, PARTS_AND_SHARDS, 1, options.warmUps());
            }
        }
        double jet = JetSort.seconds(input, output);
        jobs.checkOutput();
        figures.add("jet-sort", "seconds", jet);
        return text.add("")
                .add(String.format(Locale.ROOT, "Jet's own sort() on one member: %.1f s.", jet))
                .toString();
    }

    private void addRow(String title, LocalCluster cluster, Route route, int copies, int warmUps) throws Exception {
        List<Round> timed = jobs.run(cluster, route, copies, warmUps, options.rounds());
        double seconds = Median.of(timed, Round::seconds).orElseThrow();
        double cpuSeconds = Median.of(timed, Round::totalCpuSeconds).orElseThrow();
        double largestShare = 100 * Median.of(timed, Round::largestCpuShare).orElseThrow();
        String subject = "replicas=" + title.replace(",", "") + " route=" + Options.id(route) + " copies=" + copies;
        figures.add(subject, "seconds", seconds);
        figures.add(subject, "cpu_seconds", cpuSeconds);
        figures.add(subject, "largest_cpu_percent", largestShare);
        List<Double> shares = timed.getLast().recordPercentages();
        for (int replica = 0; replica < shares.size(); replica++) {
            figures.add(subject, "records_percent_" + (replica + 1), shares.get(replica));
        }
        text.add(String.format(
                Locale.ROOT,
                "| %s | %s | %d | %.2f | %.2f | %.0f%% | %s |",
                title,
                Options.id(route),
                copies,
                seconds,
                cpuSeconds,
                largestShare,
                shares.stream()
                        .map(share -> String.format(Locale.ROOT, "%.1f%%", share))
                        .collect(Collectors.joining(", "))));
    }
}
