package dev.sortie.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Whether a replica slows down with the number of jobs that it keeps or has deleted, or with a job's number of parts. */
final class CatalogProbe {
    private static final String JOB_HEADINGS = """
            | replicas | jobs | idle, share of a core on the busiest replica | ms for a page of the list |
            | ---: | --- | ---: | ---: |""";
    private static final String PART_HEADINGS = """
            | replicas | parts | ms for each | CPU ms for each |
            | ---: | --- | ---: | ---: |""";

    private static final String RECORDS = "b\na\n";
    private static final int CALLERS = 16;
    private static final int PAGES = 50;

    /** For the compiler and the removal of files to finish, and then to measure. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    /** CPU time is counted in ticks of 10 ms, so parts are measured forty at a time. */
    private static final int WINDOW = 40;

    private final Options options;
    private final Fleet fleet;
    private final Calls calls;

    @FunctionalInterface
    private interface NumberedCall {
        void make(int number) throws Exception;
    }

    private CatalogProbe(Options options, Fleet fleet, Calls calls) {
        this.options = options;
        this.fleet = fleet;
        this.calls = calls;
    }

    static String measure(Options options, Servers servers) throws Exception {
        var jobs = new StringJoiner("\n").add(JOB_HEADINGS);
        var parts = new StringJoiner("\n").add(PART_HEADINGS);
        for (int size : List.of(1, 3)) {
            try (Fleet fleet = Fleet.sharing(servers, size);
                    var calls = new Calls()) {
                var probe = new CatalogProbe(options, fleet, calls);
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
        return fleet.job(number % fleet.size()) + number;
    }

    private void forEachJob(NumberedCall call) throws Exception {
        var next = new AtomicInteger();
        Callable<Void> caller = () -> {
            for (int number; (number = next.getAndIncrement()) < options.jobs(); ) {
                call.make(number);
            }
            return null;
        };
        Commands.together(Collections.nCopies(CALLERS, caller));
    }

    private String jobRow(String fate) throws Exception {
        Thread.sleep(IDLE);
        List<Double> before = fleet.cpuSeconds();
        Thread.sleep(IDLE);
        double idle = Collections.max(fleet.cpuSecondsSince(before)) / IDLE.toSeconds();
        var pages = new ArrayList<Double>();
        while (pages.size() < PAGES) {
            long start = System.nanoTime();
            calls.get(fleet.replicas().get(pages.size() % fleet.size()).address() + "/v1/jobs");
            pages.add((System.nanoTime() - start) / 1e6);
        }
        String row = String.format(
                Locale.ROOT,
                "| %d | %,d %s | %.1f%% | %.1f |",
                fleet.size(),
                options.jobs(),
                fate,
                100 * idle,
                Median.of(pages, Double::doubleValue).orElseThrow());
        System.err.println(row);
        return row;
    }

    /** The job is left one part short, so that its final merges are not measured. */
    private String manyParts() throws Exception {
        int last = Math.max(options.parts() + WINDOW / 2, 2 * WINDOW);
        calls.put(fleet.job(0) + "?parts=" + (last + 1), "");
        String early = partRow(1, WINDOW);
        sendParts(WINDOW + 1, last - WINDOW);
        String late = partRow(last - WINDOW + 1, last);
        calls.delete(fleet.job(0));
        return early + "\n" + late;
    }

    private String partRow(int first, int last) throws Exception {
        List<Double> before = fleet.cpuSeconds();
        long start = System.nanoTime();
        sendParts(first, last);
        double millis = (System.nanoTime() - start) / 1e6;
        double cpuSeconds = fleet.cpuSecondsSince(before).stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        return String.format(
                Locale.ROOT,
                "| %d | %,d to %,d | %.1f | %.1f |",
                fleet.size(),
                first,
                last,
                millis / WINDOW,
                1000 * cpuSeconds / WINDOW);
    }

    private void sendParts(int first, int last) throws Exception {
        for (int part = first; part <= last; part++) {
            calls.put(fleet.job(part % fleet.size()) + "/parts/" + part, RECORDS);
        }
    }
}
