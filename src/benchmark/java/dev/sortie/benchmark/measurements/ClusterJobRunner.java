package dev.sortie.benchmark.measurements;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Sorts a file of lines as a job on a {@link LocalCluster}, times the job and verifies its result. */
final class ClusterJobRunner {
    private static final Pattern RECORD_COUNT = Pattern.compile("\"records\":(\\d+)");

    private final Path input;
    private final Path output;
    private final OutputVerifier verifier;

    /** How the input is uploaded and the result downloaded. */
    enum Route {
        /** One upload and one download, both at the first replica. */
        WHOLE,
        /** One part is uploaded to each replica concurrently, then one shard is downloaded from each concurrently. */
        PARTS_AND_SHARDS
    }

    /**
     * The measurements of one job.
     *
     * @param seconds the time from the first byte sent to the last byte received
     * @param cpuSeconds the CPU time of each replica
     * @param records the number of records on each replica
     */
    record Round(double seconds, List<Double> cpuSeconds, List<Long> records) {
        double totalCpuSeconds() {
            return cpuSeconds.stream().mapToDouble(Double::doubleValue).sum();
        }

        double largestCpuShare() {
            return Collections.max(cpuSeconds) / totalCpuSeconds();
        }

        List<Double> recordPercentages() {
            double all = records.stream().mapToLong(Long::longValue).sum();
            return records.stream().map(share -> 100 * share / all).toList();
        }
    }

    ClusterJobRunner(Path input, Path output) throws IOException {
        this.input = input;
        this.output = output;
        this.verifier = new OutputVerifier(Workload.LINES.task, input);
    }

    /** Runs {@code warmUps + rounds} jobs, and returns the last {@code rounds} of them. */
    List<Round> run(LocalCluster cluster, Route route, int copies, int warmUps, int rounds) throws Exception {
        List<Path> parts = route == Route.WHOLE ? List.of() : split(cluster.size());
        var results = new ArrayList<Round>();
        while (results.size() < warmUps + rounds) {
            results.add(round(cluster, parts, copies));
            System.err.printf(
                    "%d replicas, %s, copies=%d: %s%n", cluster.size(), Options.id(route), copies, results.getLast());
        }
        for (Path part : parts) {
            Files.delete(part);
        }
        return results.subList(warmUps, results.size());
    }

    /** Verifies the output file, and deletes it. */
    void checkOutput() throws IOException {
        verifier.check(output, true);
        Files.delete(output);
    }

    private List<Path> split(int count) throws IOException, InterruptedException {
        String prefix = output + ".part";
        Commands.run(new ProcessBuilder("split", "-n", "l/" + count, "-d", "-a", "1", input.toString(), prefix));
        List<Path> parts = IntStream.range(0, count)
                .mapToObj(part -> Path.of(prefix + part))
                .toList();
        for (Path part : parts) {
            // Sync now, or the kernel would write the part to disk during a timed round.
            DiskSyncMeasurement.sync(part);
        }
        return parts;
    }

    private Round round(LocalCluster cluster, List<Path> parts, int copies) throws Exception {
        List<Double> before = cluster.cpuSeconds();
        long start = System.nanoTime();
        if (parts.isEmpty()) {
            Commands.curl("-T", input, cluster.job(0) + "?copies=" + copies);
            Commands.curl("-o", output, cluster.job(0) + "/result");
        } else {
            sendAndFetch(cluster, parts, copies);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        List<Double> cpuSeconds = cluster.cpuSecondsSince(before);
        List<Long> records = RECORD_COUNT
                .matcher(Commands.curl(cluster.job(0)))
                .results()
                .map(share -> Long.valueOf(share.group(1)))
                .toList();
        Commands.curl("-X", "DELETE", cluster.job(0));
        joinShards(parts.size());
        checkOutput();
        return new Round(seconds, cpuSeconds, records);
    }

    private void sendAndFetch(LocalCluster cluster, List<Path> parts, int copies) throws Exception {
        Commands.curl("-X", "PUT", cluster.job(0) + "?copies=" + copies + "&parts=" + parts.size());
        var uploads = new ArrayList<Callable<String>>();
        var downloads = new ArrayList<Callable<String>>();
        for (Path part : parts) {
            String job = cluster.job(uploads.size());
            int number = uploads.size() + 1;
            uploads.add(() -> Commands.curl("-T", part, job + "/parts/" + number));
            downloads.add(() ->
                    Commands.curl("-o", shard(number), job + "/result?shard=" + number + "&shards=" + parts.size()));
        }
        Commands.runConcurrently(uploads);
        Commands.runConcurrently(downloads);
    }

    private Path shard(int number) {
        return Path.of(output + ".shard" + number);
    }

    private void joinShards(int count) throws IOException {
        for (int number = 1; number <= count; number++) {
            try (var joined = Files.newOutputStream(output, CREATE, APPEND)) {
                Files.copy(shard(number), joined);
            }
            Files.delete(shard(number));
        }
    }
}
