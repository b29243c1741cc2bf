package dev.sortie.benchmark;

import static dev.sortie.benchmark.FleetJobs.Route.PARTS_AND_SHARDS;
import static dev.sortie.benchmark.FleetJobs.Route.WHOLE;

import dev.sortie.benchmark.FleetJobs.Round;
import dev.sortie.benchmark.FleetJobs.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** What a job costs on several replicas against one, and against Jet's own sort. One fleet runs at a time. */
final class ClusterProbe {
    private static final String HEADINGS = """
            | replicas | route | copies | seconds | CPU seconds | largest share of those | shares of the records |
            | --- | --- | ---: | ---: | ---: | ---: | --- |""";

    private final Options options;
    private final Servers servers;
    private final Path input;
    private final Path output;
    private final FleetJobs jobs;
    private final StringJoiner text = new StringJoiner("\n").add(HEADINGS);

    ClusterProbe(Options options, Servers servers, Path input, Path output) throws IOException {
        this.options = options;
        this.servers = servers;
        this.input = input;
        this.output = output;
        this.jobs = new FleetJobs(input, output);
    }

    String measure() throws Exception {
        try (Fleet one = Fleet.sharing(servers, 1)) {
            addRow("1", one, WHOLE, 1, options.warmUps());
        }
        try (Fleet three = Fleet.sharing(servers, 3)) {
            addRow("3", three, WHOLE, 2, options.warmUps());
            addRow("3", three, WHOLE, 1, 0);
            addRow("3", three, PARTS_AND_SHARDS, 1, 0);
        }
        for (int size = 1; size <= 2; size++) {
            try (Fleet pinned = Fleet.pinned(servers, size)) {
                addRow(size + ", pinned", pinned, PARTS_AND_SHARDS, 1, options.warmUps());
            }
        }
        double jet = JetSort.seconds(input, output);
        jobs.checkOutput();
        return text.add("")
                .add(String.format(Locale.ROOT, "Jet's own sort() on one member: %.1f s.", jet))
                .toString();
    }

    private void addRow(String title, Fleet fleet, Route route, int copies, int warmUps) throws Exception {
        List<Round> timed = jobs.run(fleet, route, copies, warmUps, options.rounds());
        text.add(String.format(
                Locale.ROOT,
                "| %s | %s | %d | %.2f | %.2f | %.0f%% | %s |",
                title,
                Options.id(route),
                copies,
                Median.of(timed, Round::seconds).orElseThrow(),
                Median.of(timed, Round::totalCpuSeconds).orElseThrow(),
                100 * Median.of(timed, Round::largestCpuShare).orElseThrow(),
                String.join(", ", timed.getLast().recordShares())));
    }
}
