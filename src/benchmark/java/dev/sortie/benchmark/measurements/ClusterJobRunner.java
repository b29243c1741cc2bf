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
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Sends one input of lines to a {@link LocalCluster} as a job, times it, and checks the result. */
final class ClusterJobRunner {
    private static final Pattern RECORD_COUNT = Pattern.compile("\"records\":(\\d+)");

    private final Path input;
    private final Path output;
    private final OutputVerifier verifier;

    /** How a job gets in and out. */
    enum Route {
        /** One upload and one download, both at the first replica. */
        WHOLE,
        /** A part to every replica at once, and then a shard from every one at once. */
        PARTS_AND_SHARDS
    }

    /** From the first byte sent to the last received. The lists have an entry for each replica. */
    record Round(double seconds, List<Double> cpuSeconds, List<Long> records) {
        double totalCpuSeconds() {
            return cpuSeconds.stream().mapToDouble(Double::doubleValue).sum();
        }

        double largestCpuShare() {
            return Collections.max(cpuSeconds) / totalCpuSeconds();
        }

        List<String> recordShares() {
            double all = records.stream().mapToLong(Long::longValue).sum();
            return records.stream()
                    .map(share -> String.format(Locale.ROOT, "%.1f%%", 100 * share / all))
                    .toList();
        }
    }

    ClusterJobRunner(Path input, Path output) throws IOException {
        this.input = input;
        this.output = output;
        this.verifier = new OutputVerifier(Workload.LINES.task, input);
    }

    /** Gives the rounds after the warm-ups. */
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

    /** Checks the output, and removes it. */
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
            // Otherwise the kernel would write it back during a round.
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
