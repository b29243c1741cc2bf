package dev.sortie.benchmark;

import static dev.sortie.benchmark.FleetJobs.Route.WHOLE;

import dev.sortie.benchmark.FleetJobs.Round;
import dev.sortie.benchmark.FleetJobs.Route;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The CPU time of a job with two copies on three replicas, with and without encryption, against a lone replica's. */
final class ReplicationProbe {
    private static final String HEADINGS = """
            | replicas | route | seconds | CPU seconds | times a lone replica's |
            | --- | --- | ---: | ---: | ---: |""";

    private ReplicationProbe() {}

    static String measure(Options options, Servers servers, Path input, Path output) throws Exception {
        var jobs = new FleetJobs(input, output);
        var table = new StringJoiner("\n").add(HEADINGS);
        var smallJobs = new StringJoiner("\n");
        List<Round> lone;
        try (Fleet one = Fleet.sharing(servers, 1)) {
            lone = jobs.run(one, WHOLE, 1, options.warmUps(), options.rounds());
            table.add(row("1", WHOLE, lone, lone));
        }
        for (boolean encrypt : List.of(false, true)) {
            String title = encrypt ? "encrypted" : "unencrypted";
            try (Fleet three = Fleet.sharing(servers, 3, "--sortie.cluster.encrypt=" + encrypt)) {
                for (Route route : Route.values()) {
                    table.add(row(
                            "3, " + title,
                            route,
                            jobs.run(three, route, 2, options.warmUps(), options.rounds()),
                            lone));
                }
                smallJobs.add("- " + title + ": " + SmallJobProbe.measure(three, input, output));
            }
        }
        return table + "\n\n" + smallJobs;
    }

    private static String row(String title, Route route, List<Round> rounds, List<Round> lone) {
        double cpuSeconds = Median.of(rounds, Round::totalCpuSeconds).orElseThrow();
        return String.format(
                Locale.ROOT,
                "| %s | %s | %.2f | %.2f | %.2f |",
                title,
                Options.id(route),
                Median.of(rounds, Round::seconds).orElseThrow(),
                cpuSeconds,
                cpuSeconds / Median.of(lone, Round::totalCpuSeconds).orElseThrow());
    }
}
