package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Polars;
import dev.sortie.benchmark.measurements.StoreJobRunner.Round;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.Workload;
import dev.sortie.testing.S3Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Compares the CPU time that a lone replica and Polars take to sort one object into another. The server is S3Proxy on
 * loopback. Its own CPU time is not counted, but it shares the cores, so the elapsed time says little.
 */
record S3Measurement(Options options, S3Proxy s3, OutputVerifier verifier, FigureTable table) {
    private static final String BUCKET = "s3://" + S3Proxy.BUCKET + "/";
    private static final String INPUT = "input.txt";
    private static final String OUTPUT = "output.txt";

    static String measure(Options options, ServerPool servers, Path input, FigureSink figures) throws Exception {
        var table = new FigureTable(figures, "seconds", "cpu_seconds");
        try (S3Proxy s3 = S3Proxy.start()) {
            s3.put(INPUT, Files.readAllBytes(input));
            var measurement = new S3Measurement(options, s3, new OutputVerifier(Workload.LINES.task, input), table);
            measurement.measureSortie(servers);
            Optional<Polars> installed = Polars.start(options.python(), s3.environment());
            if (installed.isPresent()) {
                try (Polars polars = installed.get()) {
                    measurement.measurePolars(polars);
                }
            }
        }
        return table.toString();
    }

    private void measureSortie(ServerPool servers) throws Exception {
        String store = "--sortie.stores.lake.";
        try (var one = LocalCluster.onSharedCores(
                servers,
                1,
                store + "url=" + BUCKET,
                store + "endpoint=" + s3.endpoint(),
                store + "region=" + S3Proxy.REGION,
                store + "path-style=true",
                store + "access-key=" + S3Proxy.ACCESS_KEY,
                store + "secret-key=" + S3Proxy.SECRET_KEY)) {
            var jobs = new StoreJobRunner("input=lake/" + INPUT + "&output=lake/" + OUTPUT, this::checkOutput);
            addRow("sortie", jobs.run(one, options));
        }
    }

    private void measurePolars(Polars polars) throws IOException {
        Process process = polars.interpreter().process();
        var rounds = new ArrayList<Round>();
        while (rounds.size() < options.warmUps() + options.rounds()) {
            double before = Commands.cpuSeconds(process);
            long start = System.nanoTime();
            polars.sort(Workload.LINES.task, BUCKET + INPUT, BUCKET + OUTPUT);
            double seconds = (System.nanoTime() - start) / 1e9;
            double cpuSeconds = Commands.cpuSeconds(process) - before;
            System.err.printf(Locale.ROOT, "%s: %.2f s; CPU seconds %.1f%n", polars.name(), seconds, cpuSeconds);
            rounds.add(new Round(seconds, List.of(cpuSeconds), List.of(), List.of()));
            checkOutput();
        }
        addRow(polars.id(), rounds.subList(options.warmUps(), rounds.size()));
    }

    private void checkOutput() throws IOException {
        verifier.check(s3.directory().resolve(OUTPUT), true);
        s3.delete(OUTPUT);
    }

    private void addRow(String subject, List<Round> rounds) {
        table.addRow(
                subject,
                Median.of(rounds, Round::seconds).orElseThrow(),
                Median.of(rounds, Round::totalCpuSeconds).orElseThrow());
    }
}
