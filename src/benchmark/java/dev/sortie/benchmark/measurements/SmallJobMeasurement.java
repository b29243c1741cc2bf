package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.processes.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Measures a small job from its upload to the last byte of its result. For comparison, it also times an fsync of a file
 * of the same size.
 */
final class SmallJobMeasurement {
    private static final int RECORDS = 100;
    private static final int WARM_UPS = 200;
    private static final int ROUNDS = 50;

    /** The times of one job and of one fsync, in milliseconds. */
    private record Round(double job, double sync) {}

    private SmallJobMeasurement() {}

    static String measure(LocalCluster cluster, Path input, Path scratch, String subject, FigureSink figures)
            throws IOException, InterruptedException {
        List<String> records;
        try (var lines = Files.lines(input)) {
            records = lines.limit(RECORDS).toList();
        }
        var rounds = new ArrayList<Round>();
        try (var calls = new KeepAliveClient()) {
            while (rounds.size() < WARM_UPS + ROUNDS) {
                rounds.add(
                        new Round(timeJob(calls, cluster.job(0) + rounds.size(), records), timeSync(scratch, records)));
            }
        }
        List<Round> timed = rounds.subList(WARM_UPS, rounds.size());
        double job = Median.of(timed, Round::job).orElseThrow();
        double sync = Median.of(timed, Round::sync).orElseThrow();
        figures.add(subject, "small_job_ms", job);
        figures.add(subject, "sync_ms", sync);
        return String.format(
                Locale.ROOT,
                "A job of %d records on %d replicas: median %.1f ms, its syncs included. One sync of such a file: %.1f ms.",
                RECORDS,
                cluster.size(),
                job,
                sync);
    }

    private static double timeJob(KeepAliveClient calls, String job, List<String> records)
            throws IOException, InterruptedException {
        String input = String.join("\n", records) + "\n";
        long start = System.nanoTime();
        calls.put(job, input);
        String result = calls.get(job + "/result");
        long end = System.nanoTime();
        if (!result.equals(String.join("\n", records.stream().sorted().toList()) + "\n")) {
            throw new IllegalStateException("A small job gave " + result);
        }
        return (end - start) / 1e6;
    }

    private static double timeSync(Path file, List<String> records) throws IOException {
        Files.write(file, records);
        long start = System.nanoTime();
        DiskSyncMeasurement.sync(file);
        long end = System.nanoTime();
        Files.delete(file);
        return (end - start) / 1e6;
    }
}
