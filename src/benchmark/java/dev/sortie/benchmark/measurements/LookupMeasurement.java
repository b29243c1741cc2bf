package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.ParquetLookup;
import dev.sortie.benchmark.competitors.Peer;
import dev.sortie.benchmark.competitors.SortieInterface;
import dev.sortie.benchmark.data.Events;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.verification.ExpectedLookups;
import dev.sortie.benchmark.workloads.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * Measures the latency of looking up one user's events, in {@code --size} and in a tenth of it: in a stored job on one
 * and on three replicas, and with DuckDB in a sorted Parquet file. Every answer is verified.
 *
 * <p>The subjects run one after another, because their copies of the data would not fit the page cache together. For
 * each, the two sizes take turns, so that both meet the same compiled code.
 */
final class LookupMeasurement {
    private static final int EVENTS_PER_USER = 10;
    private static final int FILES = 10;
    private static final int LOOKUPS_PER_ROUND = 10_000;

    /** Ends a round early, so that a slow subject does not take minutes. */
    private static final Duration ROUND_LIMIT = Duration.ofSeconds(5);

    /** The events of one size, and the users to look up. Each round has users of its own. */
    private record Input(InputFiles files, Events events, Path parts, int[] users, ExpectedLookups expected) {
        static Input of(InputFiles files, int rounds) throws IOException {
            Events events = Events.perUser(EVENTS_PER_USER, files.size());
            Path parts = files.inParts(events, FILES);
            int[] users = new SplittableRandom(files.seed())
                    .ints((long) rounds * LOOKUPS_PER_ROUND, 0, events.users())
                    .toArray();
            return new Input(files, events, parts, users, new ExpectedLookups(events, InputFiles.list(parts), users));
        }

        String jobPath() {
            return "/v1/jobs/lookups-" + files.size();
        }
    }

    @FunctionalInterface
    private interface Lookup {
        /** Returns the check of the answer, which is not timed. */
        Runnable find(Input input, int user) throws Exception;
    }

    /** The milliseconds of each lookup, at the two sizes. */
    private record Latencies(List<Double> tenth, List<Double> whole) {}

    private final Options options;
    private final ServerPool servers;
    private final Input tenth;
    private final Input whole;
    private final Map<String, Latencies> sortie = new LinkedHashMap<>();
    private final Map<String, Latencies> duckDb = new LinkedHashMap<>();

    private LookupMeasurement(Options options, ServerPool servers) throws IOException {
        this.options = options;
        this.servers = servers;
        InputFiles files = options.inputs();
        int rounds = options.warmUps() + options.rounds();
        tenth = Input.of(new InputFiles(files.directory(), files.seed(), files.size() / 10), rounds);
        whole = Input.of(files, rounds);
    }

    static String measure(Options options, ServerPool servers, FigureSink figures) throws Exception {
        var measurement = new LookupMeasurement(options, servers);
        if (options.peers().contains(Peer.DUCKDB)) {
            for (int rowGroupSize : ParquetLookup.ROW_GROUP_SIZES) {
                measurement.measureDuckDb(rowGroupSize);
            }
        }
        if (options.interfaces().contains(SortieInterface.STORE)) {
            try (var one = new LocalCluster(List.of(servers.start(List.of(), options.memorySettings())))) {
                measurement.measureSortie(one);
            }
        }
        if (options.interfaces().contains(SortieInterface.STORE_CLUSTER)) {
            try (var three = LocalCluster.onSharedCores(
                    servers, 3, options.memorySettings().toArray(String[]::new))) {
                measurement.measureSortie(three);
            }
        }
        return measurement.table(figures).toString();
    }

    private void measureDuckDb(int rowGroupSize) throws Exception {
        try (var small = parquet(tenth, rowGroupSize);
                var large = parquet(whole, rowGroupSize)) {
            String subject = "duckdb row-group=" + rowGroupSize;
            duckDb.put(subject, time(subject, (input, user) -> {
                List<Long> found = (input.equals(tenth) ? small : large).find(user);
                return () -> input.expected().checkSequences(user, found);
            }));
        }
    }

    private ParquetLookup parquet(Input input, int rowGroupSize) throws Exception {
        Path temporary = servers.temporaryDirectory();
        return new ParquetLookup(
                ParquetLookup.file(input.files(), input.events(), input.parts(), rowGroupSize, temporary), temporary);
    }

    /** The lookups are spread over the replicas, as by a load balancer. */
    private void measureSortie(LocalCluster cluster) throws Exception {
        List<String> replicas = cluster.replicas().stream()
                .map(replica -> replica.address().toString())
                .toList();
        String subject = "replicas=" + cluster.size()
                + options.memory().map(size -> " memory=" + size).orElse("");
        try (var client = KeepAliveClient.direct()) {
            for (Input input : List.of(tenth, whole)) {
                client.runJob(
                        replicas.getFirst() + input.jobPath(),
                        "input=" + servers.store().path(input.parts()) + "&by=" + Events.USER);
            }
            sortie.put(subject, time(subject, (input, user) -> {
                String result =
                        client.get(replicas.get(user % replicas.size()) + input.jobPath() + "/result?key=" + user);
                return () -> input.expected().checkRecords(user, result);
            }));
            for (Input input : List.of(tenth, whole)) {
                client.delete(replicas.getFirst() + input.jobPath());
            }
        }
    }

    private Latencies time(String subject, Lookup lookup) throws Exception {
        var latencies = new Latencies(new ArrayList<>(), new ArrayList<>());
        for (int round = 0; round < options.warmUps() + options.rounds(); round++) {
            List<Double> small = round(lookup, tenth, round);
            List<Double> large = round(lookup, whole, round);
            boolean isWarmUp = round < options.warmUps();
            System.err.printf(
                    Locale.ROOT,
                    "%s, %s: a tenth %.3f ms (%d lookups), the whole %.3f ms (%d)%n",
                    subject,
                    isWarmUp ? "warm-up" : "round",
                    median(small),
                    small.size(),
                    median(large),
                    large.size());
            if (!isWarmUp) {
                latencies.tenth().addAll(small);
                latencies.whole().addAll(large);
            }
        }
        return latencies;
    }

    private static List<Double> round(Lookup lookup, Input input, int round) throws Exception {
        var milliseconds = new ArrayList<Double>();
        long deadline = System.nanoTime() + ROUND_LIMIT.toNanos();
        while (milliseconds.size() < LOOKUPS_PER_ROUND && System.nanoTime() - deadline < 0) {
            int user = input.users()[round * LOOKUPS_PER_ROUND + milliseconds.size()];
            long start = System.nanoTime();
            Runnable check = lookup.find(input, user);
            milliseconds.add((System.nanoTime() - start) / 1e6);
            check.run();
        }
        return milliseconds;
    }

    /** Compares Sortie with the row group size that is fastest at each size. */
    private FigureTable table(FigureSink figures) {
        var table = new FigureTable(
                figures,
                "median_ms",
                "p99_ms",
                "tenth_median_ms",
                "tenth_p99_ms",
                "median_over_tenth",
                "ratio",
                "tenth_ratio");
        duckDb.forEach((subject, latencies) ->
                table.addRow(subject, row(latencies).build().toArray()));
        OptionalDouble bestWhole = duckDb.values().stream()
                .mapToDouble(peer -> median(peer.whole()))
                .min();
        OptionalDouble bestTenth = duckDb.values().stream()
                .mapToDouble(peer -> median(peer.tenth()))
                .min();
        sortie.forEach((subject, latencies) -> {
            DoubleStream.Builder row = row(latencies);
            bestWhole.ifPresent(peer -> row.add(peer / median(latencies.whole())));
            bestTenth.ifPresent(peer -> row.add(peer / median(latencies.tenth())));
            table.addRow(subject, row.build().toArray());
        });
        return table;
    }

    private static DoubleStream.Builder row(Latencies latencies) {
        return DoubleStream.builder()
                .add(median(latencies.whole()))
                .add(SmallRequest.percentile(latencies.whole(), 99))
                .add(median(latencies.tenth()))
                .add(SmallRequest.percentile(latencies.tenth(), 99))
                .add(median(latencies.whole()) / median(latencies.tenth()));
    }

    private static double median(List<Double> milliseconds) {
        return Median.of(milliseconds, Double::doubleValue).orElseThrow();
    }
}
