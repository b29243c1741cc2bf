package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.SortieStoreJob;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.VolumeStore;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;

/**
 * Runs a job that reads and writes a store, and measures what it costs each replica.
 *
 * @param parameters the job's query, without the leading {@code ?}
 * @param checkOutput verifies the output and deletes it
 */
record StoreJobRunner(String parameters, IORunnable checkOutput) {
    /** Far less than the inputs that the probes are meant for, so that they are sorted in many runs. */
    static final String SMALL_MEMORY = "--sortie.memory=256MB";

    private static final String BYTES_READ = "sortie_store_read_bytes_total";
    private static final String BYTES_WRITTEN = "sortie_store_written_bytes_total";

    /** The measurements of one job, from its submission to its success. Each list has a value for each replica. */
    record Round(double seconds, List<Double> cpuSeconds, List<Double> bytesRead, List<Double> bytesWritten) {
        double totalCpuSeconds() {
            return cpuSeconds.stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    /** For a file of lines, sorted into another file. */
    static StoreJobRunner fileToFile(VolumeStore store, Path input, Path output) throws IOException {
        var verifier = new OutputVerifier(Workload.LINES.task, input);
        return new StoreJobRunner(store.fileToFile(input, output), () -> {
            verifier.check(output, true);
            Files.delete(output);
        });
    }

    /** Runs the warm-ups, and returns the rounds that follow them. */
    List<Round> run(LocalCluster cluster, Options options) throws Exception {
        var rounds = new ArrayList<Round>();
        while (rounds.size() < options.warmUps() + options.rounds()) {
            rounds.add(runOnce(cluster));
        }
        return rounds.subList(options.warmUps(), rounds.size());
    }

    Round runOnce(LocalCluster cluster) throws Exception {
        List<Double> read = cluster.metric(BYTES_READ);
        List<Double> written = cluster.metric(BYTES_WRITTEN);
        List<Double> cpu = cluster.cpuSeconds();
        long start = System.nanoTime();
        SortieStoreJob.run(cluster.job(0), "?" + parameters);
        var round = new Round(
                (System.nanoTime() - start) / 1e9,
                cluster.cpuSecondsSince(cpu),
                growth(read, cluster.metric(BYTES_READ)),
                growth(written, cluster.metric(BYTES_WRITTEN)));
        System.err.printf(
                Locale.ROOT,
                "%.2f s; by replica, CPU seconds %s, MB read %s, MB written %s%n",
                round.seconds(),
                rounded(round.cpuSeconds(), 1),
                rounded(round.bytesRead(), 1e6),
                rounded(round.bytesWritten(), 1e6));
        Commands.curl("-X", "DELETE", cluster.job(0));
        checkOutput.run();
        return round;
    }

    private static List<Double> growth(List<Double> before, List<Double> after) {
        return IntStream.range(0, before.size())
                .mapToObj(replica -> after.get(replica) - before.get(replica))
                .toList();
    }

    private static List<String> rounded(List<Double> values, double unit) {
        return values.stream()
                .map(value -> String.format(Locale.ROOT, "%.1f", value / unit))
                .toList();
    }
}
