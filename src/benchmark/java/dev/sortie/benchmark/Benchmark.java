package dev.sortie.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Races the packaged service against its peers, checks every output and prints the medians. Progress goes to standard
 * error, the table to standard output, and the {@link Chart} to {@code chart.svg} beside the inputs.
 *
 * <pre>
 * mvn -q -Pbenchmark package -DskipTests -Dbenchmark.args='--size 100MB --only lines,urls'
 * </pre>
 *
 * <p>It needs {@code curl}, and for packed inputs and results {@code iconv}, {@code pigz} and {@code zstd}.
 *
 * <p>A {@link Workload} sorts a {@link Dataset} by {@link Key}s. In a {@link Race}, each {@link Interface} of Sortie and
 * each {@link Peer} does so as a {@link Contender}, and the {@link Referee} checks what it wrote. Most datasets are
 * {@link Tables}, whose columns can be written in any {@link Format} and sent in any {@link Packing}.
 *
 * @see Options#USAGE
 */
public final class Benchmark {
    private static final int BAD_USAGE = 2;

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException fault) {
            System.err.print(fault.getMessage() + "\n\n" + Options.USAGE);
            System.exit(BAD_USAGE);
            return;
        }
        Path directory = Files.createDirectories(options.inputs().directory());
        options.inputs()
                .prepare(options.workloads().stream()
                        .map(workload -> workload.task)
                        .toList());
        if (options.rounds() > 0) {
            Path temporaryDirectory = Files.createTempDirectory(directory, "run");
            try {
                measure(options, temporaryDirectory);
            } catch (Exception failure) {
                System.err.println("The last output and the service's log are left in " + temporaryDirectory);
                throw failure;
            }
            delete(temporaryDirectory);
        }
    }

    private static void measure(Options options, Path temporaryDirectory) throws Exception {
        var contenders = new ArrayList<Contender>();
        try (var servers = new Servers(options, temporaryDirectory)) {
            for (Interface way : options.interfaces()) {
                contenders.add(way.open(servers));
            }
            for (Peer peer : options.peers()) {
                peer.open(options, temporaryDirectory).ifPresent(contenders::add);
            }
            var race = new Race(contenders, options.warmUps(), options.rounds(), temporaryDirectory.resolve("output"));
            var results = new ArrayList<Result>();
            for (Workload workload : options.workloads()) {
                results.add(race.run(workload, options.inputs()));
            }
            if (!results.isEmpty()) {
                new Report(options, contenders, results).print();
            }
            List<Result> headline = results.stream()
                    .filter(result -> result.workload().isHeadline())
                    .toList();
            if (!headline.isEmpty()) {
                Files.writeString(options.inputs().directory().resolve("chart.svg"), Chart.of(headline));
            }
            for (Probe probe : options.probes()) {
                Path input = options.inputs().of(Workload.LINES.task.dataset());
                System.out.println(probe.measure(options, servers, input, race.output()));
                Files.deleteIfExists(race.output());
            }
        } finally {
            for (Contender contender : contenders) {
                contender.close();
            }
        }
    }

    private static void delete(Path directory) throws IOException {
        try (var tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
