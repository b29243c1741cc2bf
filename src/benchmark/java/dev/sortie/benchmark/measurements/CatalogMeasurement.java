package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Measures whether a replica slows down as the catalog grows: with the number of jobs kept or deleted, and with the
 * number of parts in one job.
 */
final class CatalogMeasurement {
    private static final String JOB_HEADINGS = """
            | replicas | jobs | idle, share of a core on the busiest replica | ms for a page of the list |
            | ---: | --- | ---: | ---: |""";
    private static final String PART_HEADINGS = """
            | replicas | parts | ms for each | CPU ms for each |
            | ---: | --- | ---: | ---: |""";

    private static final String RECORDS = "b\na\n";
    private static final int CLIENTS = 16;
    private static final int PAGES = 50;

    /** Waited twice: first for JIT compilation and file deletion to finish, then to measure idle CPU use. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    /** The number of parts timed together. CPU time is counted in ticks of 10 ms, too coarse for a single part. */
    private static final int WINDOW = 40;

    private final Options options;
    private final LocalCluster cluster;
    private final KeepAliveClient calls;
    private final FigureSink figures;

    @FunctionalInterface
    private interface NumberedCall {
        void make(int number) throws Exception;
    }

    private CatalogMeasurement(Options options, LocalCluster cluster, KeepAliveClient calls, FigureSink figures) {
        this.options = options;
        this.cluster = cluster;
        this.calls = calls;
        this.figures = figures;
    }

    static String measure(Options options, ServerPool servers, FigureSink figures) throws Exception {
        var jobs = new StringJoiner("\n").add(JOB_HEADINGS);
        var parts = new StringJoiner("\n").add(PART_HEADINGS);
        for (int size : List.of(1, 3)) {
            try (LocalCluster cluster = LocalCluster.onSharedCores(servers, size);
                    var calls = new KeepAliveClient()) {
                var probe = new CatalogMeasurement(options, cluster, calls, figures);
                jobs.add(probe.manyJobs());
                for (int warmUp = 0; warmUp < options.warmUps(); warmUp++) {
                    probe.manyParts();
                }
                parts.add(probe.manyParts());
            }
        }
        return jobs + "\n\n" + parts;
    }

    private String manyJobs() throws Exception {
        forEachJob(number -> calls.put(job(number), RECORDS));
        String kept = jobRow("kept");
        forEachJob(number -> calls.delete(job(number)));
        return kept + "\n" + jobRow("deleted");
    }

    private String job(int number) {
        return cluster.job(number % cluster.size()) + number;
    }

    private void forEachJob(NumberedCall call) throws Exception {
        var next = new AtomicInteger();
        Callable<Void> client = () -> {
            for (int number; (number = next.getAndIncrement()) < options.jobs(); ) {
                call.make(number);
            }
            return null;
        };
        Commands.runConcurrently(Collections.nCopies(CLIENTS, client));
    }

    private String jobRow(String state) throws Exception {
        Thread.sleep(IDLE);
        List<Double> before = cluster.cpuSeconds();
        Thread.sleep(IDLE);
        double idle = Collections.max(cluster.cpuSecondsSince(before)) / IDLE.toSeconds();
        var pages = new ArrayList<Double>();
        while (pages.size() < PAGES) {
            long start = System.nanoTime();
            calls.get(cluster.replicas().get(pages.size() % cluster.size()).address() + "/v1/jobs");
            pages.add((System.nanoTime() - start) / 1e6);
        }
        double pageMillis = Median.of(pages, Double::doubleValue).orElseThrow();
        String subject = "replicas=" + cluster.size() + " " + state + "=" + options.jobs();
        figures.add(subject, "idle_core_percent", 100 * idle);
        figures.add(subject, "list_page_ms", pageMillis);
        String row = String.format(
                Locale.ROOT,
                "| %d | %,d %s | %.1f%% | %.1f |",
                cluster.size(),
                options.jobs(),
                state,
                100 * idle,
                pageMillis);
        System.err.println(row);
        return row;
    }

    /**
     * Times the first and the last parts of one job. The job declares one more part than it receives, so that its final
     * merges never start and are not measured.
     */
    private String manyParts() throws Exception {
        int last = Math.max(options.parts() + WINDOW / 2, 2 * WINDOW);
        calls.put(cluster.job(0) + "?parts=" + (last + 1), "");
        String early = partRow(1, WINDOW);
        sendParts(WINDOW + 1, last - WINDOW);
        String late = partRow(last - WINDOW + 1, last);
        calls.delete(cluster.job(0));
        return early + "\n" + late;
    }

    private String partRow(int first, int last) throws Exception {
        List<Double> before = cluster.cpuSeconds();
        long start = System.nanoTime();
        sendParts(first, last);
        double millis = (System.nanoTime() - start) / 1e6;
        double cpuSeconds = cluster.cpuSecondsSince(before).stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        String subject = "replicas=" + cluster.size() + " parts=" + first + "-" + last;
        figures.add(subject, "part_ms", millis / WINDOW);
        figures.add(subject, "part_cpu_ms", 1000 * cpuSeconds / WINDOW);
        return String.format(
                Locale.ROOT,
                "| %d | %,d to %,d | %.1f | %.1f |",
                cluster.size(),
                first,
                last,
                millis / WINDOW,
                1000 * cpuSeconds / WINDOW);
    }

    private void sendParts(int first, int last) throws Exception {
        for (int part = first; part <= last; part++) {
            calls.put(cluster.job(part % cluster.size()) + "/parts/" + part, RECORDS);
        }
    }
}
