package dev.sortie.benchmark;

import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.Competitors;
import dev.sortie.benchmark.competitors.Peer;
import dev.sortie.benchmark.competitors.SortieInterface;
import dev.sortie.benchmark.measurements.Measurement;
import dev.sortie.benchmark.measurements.WorkloadResult;
import dev.sortie.benchmark.measurements.WorkloadRunner;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.report.CsvResults;
import dev.sortie.benchmark.report.MarkdownReport;
import dev.sortie.benchmark.report.SvgChart;
import dev.sortie.benchmark.workloads.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/**
 * Times the packaged service against other sort programs ("peers"), verifies every output and reports the medians.
 * Progress goes to standard error and the tables to standard output. The {@link SvgChart} and the {@link CsvResults}
 * are written to the {@code --dir} directory.
 *
 * <pre>
 * mvn -q -Pbenchmark package -DskipTests -Dbenchmark.args='--size 100MB --only lines,urls'
 * </pre>
 *
 * <p>It needs {@code curl}, and for transcoded or compressed files {@code iconv}, {@code pigz} and {@code zstd}.
 *
 * <p>For each {@link Workload}, the {@link WorkloadRunner} times every {@link Competitor}: each selected
 * {@link SortieInterface} and each selected {@link Peer}. Then each selected {@link Measurement} runs once.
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
        } catch (IllegalArgumentException invalid) {
            System.err.print(invalid.getMessage() + "\n\n" + Options.USAGE);
            System.exit(BAD_USAGE);
            return;
        }
        Path directory = Files.createDirectories(options.inputs().directory());
        Path store = Files.createDirectories(options.inputs().store());
        var csv = new CsvResults(directory.resolve("performance.csv"), options);
        options.inputs()
                .prepare(options.workloads().stream()
                        .map(workload -> workload.task)
                        .toList());
        if (options.rounds() > 0) {
            Path temporaryDirectory = Files.createTempDirectory(directory, "run");
            Path outputs = Files.createTempDirectory(store, "outputs");
            try {
                measure(options, temporaryDirectory, outputs.resolve("output"), csv);
            } catch (Exception failure) {
                System.err.println("The last output is left in " + outputs + ", and the logs in " + temporaryDirectory);
                throw failure;
            }
            PathUtils.deleteDirectory(temporaryDirectory);
            PathUtils.deleteDirectory(outputs);
        }
    }

    private static void measure(Options options, Path temporaryDirectory, Path output, CsvResults csv)
            throws Exception {
        try (var servers = new ServerPool(options, temporaryDirectory)) {
            if (!options.workloads().isEmpty()) {
                try (var competitors = Competitors.open(options, servers)) {
                    runWorkloads(options, competitors.all(), output, csv);
                }
            }
            for (Measurement probe : options.probes()) {
                System.out.println(probe.measure(options, servers, output, csv.sink(probe)));
                csv.save();
                Files.deleteIfExists(output);
            }
        }
    }

    private static void runWorkloads(Options options, List<Competitor> competitors, Path output, CsvResults csv)
            throws Exception {
        var runner = new WorkloadRunner(competitors, options.warmUps(), options.rounds(), output);
        var results = new ArrayList<WorkloadResult>();
        for (Workload workload : options.workloads()) {
            results.add(runner.run(workload, options.inputs()));
            csv.add(results.getLast());
            // A full run takes hours, so a late failure must not lose the earlier figures.
            csv.save();
        }
        new MarkdownReport(options, competitors, results).print();
        csv.addMeans(competitors, results);
        csv.save();
        List<WorkloadResult> headline = results.stream()
                .filter(result -> result.workload().isHeadline())
                .toList();
        if (!headline.isEmpty()) {
            Files.writeString(options.inputs().directory().resolve("chart.svg"), SvgChart.of(headline));
        }
    }
}
