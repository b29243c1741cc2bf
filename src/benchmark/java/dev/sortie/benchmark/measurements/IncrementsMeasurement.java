package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.processes.VolumeStore;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;

/**
 * Adds 100 files to a stored job of lines, each 1% of its first size, by a chain of jobs that each read the one before.
 * It compares an increment with sorting the first job anew, and the last job's download with that of a fresh job of the
 * same records.
 */
record IncrementsMeasurement(Options options, ServerProcess server, VolumeStore store, KeepAliveClient client) {
    private static final int INCREMENTS = 100;
    private static final String FRESH = "fresh";
    private static final String LAST = link(INCREMENTS);
    private static final Path DISCARD = Path.of("/dev/null");

    static String measure(Options options, ServerPool servers, Path base, Path output, FigureSink figures)
            throws Exception {
        Path increments = options.inputs().inParts(Workload.LINES.task.dataset(), INCREMENTS);
        try (var server = servers.start(List.of(), options.memorySettings());
                var client = KeepAliveClient.direct()) {
            var measurement = new IncrementsMeasurement(options, server, servers.store(), client);
            String memory = "memory=" + options.memory().orElse("default");
            double anew = measurement.sortAnew(base);
            List<Double> added = measurement.add(increments);
            var adding = new FigureTable(figures, "seconds", "over_sorting_anew");
            adding.addRow(memory + " sorting anew", anew);
            addRow(adding, memory + " first increment", added.getFirst(), anew);
            addRow(adding, memory + " median increment", median(added), anew);
            addRow(
                    adding,
                    memory + " mean increment",
                    added.stream().mapToDouble(Double::doubleValue).average().orElseThrow(),
                    anew);
            addRow(adding, memory + " slowest increment", Collections.max(added), anew);

            measurement.run(FRESH, measurement.input(base) + "&" + measurement.input(increments));
            measurement.verify(new OutputVerifier(Workload.LINES.task, base, increments), output);
            FigureTable downloads = measurement.compareDownloads(memory, figures);
            client.delete(measurement.job(FRESH));
            client.delete(measurement.job(LAST));
            return adding + "\n" + downloads;
        }
    }

    /** Returns the median seconds, and leaves the last round's job as the start of the chain. */
    private double sortAnew(Path base) throws IOException, InterruptedException {
        var seconds = new ArrayList<Double>();
        while (seconds.size() < options.warmUps() + options.rounds()) {
            if (!seconds.isEmpty()) {
                client.delete(job(link(0)));
            }
            seconds.add(run(link(0), input(base)));
        }
        return medianOfRounds(seconds);
    }

    /** Returns the seconds of each increment. */
    private List<Double> add(Path increments) throws IOException, InterruptedException {
        var seconds = new ArrayList<Double>();
        for (Path file : InputFiles.list(increments)) {
            String previous = link(seconds.size());
            seconds.add(run(link(seconds.size() + 1), "input=job:" + previous + "&" + input(file)));
            client.delete(job(previous));
        }
        return seconds;
    }

    /** Equal lines are identical, so two results that pass are equal byte for byte. */
    private void verify(OutputVerifier verifier, Path output) throws IOException, InterruptedException {
        for (String id : List.of(LAST, FRESH)) {
            download(id, output);
            verifier.check(output, true);
            Files.delete(output);
        }
    }

    private FigureTable compareDownloads(String memory, FigureSink figures) throws IOException, InterruptedException {
        var last = new ArrayList<Double>();
        var fresh = new ArrayList<Double>();
        while (last.size() < options.warmUps() + options.rounds()) {
            last.add(download(LAST, DISCARD));
            fresh.add(download(FRESH, DISCARD));
            System.err.printf(Locale.ROOT, "download: last %.3f s, fresh %.3f s%n", last.getLast(), fresh.getLast());
        }
        var table = new FigureTable(figures, "seconds", "over_fresh");
        table.addRow(memory + " download of fresh job", medianOfRounds(fresh));
        addRow(table, memory + " download of last job", medianOfRounds(last), medianOfRounds(fresh));
        return table;
    }

    /** Returns the seconds from the job's submission to its success. */
    private double run(String id, String query) throws IOException, InterruptedException {
        long start = System.nanoTime();
        String status = client.runJob(job(id), query);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.err.printf(
                Locale.ROOT,
                "%s: %.3f s, %s%n",
                id,
                seconds,
                JsonMapper.shared().readTree(status).path("stats"));
        return seconds;
    }

    private double download(String id, Path output) throws IOException, InterruptedException {
        return LastPageMeasurement.download(job(id) + "/result", output);
    }

    private String input(Path file) {
        return "input=" + store.path(file);
    }

    private String job(String id) {
        return server.address() + "/v1/jobs/" + id;
    }

    private double medianOfRounds(List<Double> seconds) {
        return median(seconds.subList(options.warmUps(), seconds.size()));
    }

    /** The id of the job that has this many increments. */
    private static String link(int increments) {
        return "increment-" + increments;
    }

    private static double median(List<Double> seconds) {
        return Median.of(seconds, Double::doubleValue).orElseThrow();
    }

    private static void addRow(FigureTable table, String subject, double seconds, double baseline) {
        table.addRow(subject, seconds, seconds / baseline);
    }
}
