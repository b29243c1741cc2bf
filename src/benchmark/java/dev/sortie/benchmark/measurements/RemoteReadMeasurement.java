package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.SortieStoreJob;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.RangeServer;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.processes.Throttle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/**
 * How fast a lone replica reads one object from a store with the latency and the rate per connection of Amazon S3. The
 * job keeps only its first records, so that reading is most of its work. It is timed from submission to success.
 */
final class RemoteReadMeasurement {
    private static final Duration LATENCY = Duration.ofMillis(30);
    private static final long BYTES_PER_SECOND = 90_000_000;
    private static final int LIMIT = 100;

    private record Round(double seconds, double cpuSeconds) {}

    private RemoteReadMeasurement() {}

    static String measure(Options options, ServerPool servers, Path input, FigureSink figures) throws Exception {
        List<String> expected = leastLines(input);
        var rounds = new ArrayList<Round>();
        try (var origin = new RangeServer(input);
                var throttle = new Throttle(origin.address(), LATENCY, BYTES_PER_SECOND);
                var server = servers.start(List.of("env", "AWS_EC2_METADATA_DISABLED=true"), store(throttle))) {
            while (rounds.size() < options.warmUps() + options.rounds()) {
                rounds.add(runOnce(server, expected));
            }
        }
        List<Round> warm = rounds.subList(options.warmUps(), rounds.size());
        var table = new FigureTable(figures, "megabytes_per_second", "cpu_seconds");
        table.addRow(
                "one object",
                Files.size(input) / 1e6 / Median.of(warm, Round::seconds).orElseThrow(),
                Median.of(warm, Round::cpuSeconds).orElseThrow());
        return table.toString();
    }

    private static List<String> store(Throttle throttle) {
        return Stream.of(
                        "url=s3://bucket",
                        "endpoint=" + throttle.address(),
                        "region=us-east-1",
                        "path-style=true",
                        "access-key=any",
                        "secret-key=any")
                .map(setting -> "--sortie.stores.remote." + setting)
                .toList();
    }

    private static Round runOnce(ServerProcess server, List<String> expected) throws Exception {
        double cpu = Commands.cpuSeconds(server.process());
        long start = System.nanoTime();
        SortieStoreJob.run(server.job(), "?format=text&input=remote/lines&limit=" + LIMIT);
        var round = new Round((System.nanoTime() - start) / 1e9, Commands.cpuSeconds(server.process()) - cpu);
        System.err.println(round);
        if (!Commands.curl(server.job() + "/result").lines().toList().equals(expected)) {
            throw new IllegalStateException("The result is not the first " + LIMIT + " lines");
        }
        Commands.curl("-X", "DELETE", server.job());
        return round;
    }

    private static List<String> leastLines(Path input) throws IOException {
        var least = new PriorityQueue<String>(Comparator.reverseOrder());
        try (Stream<String> lines = Files.lines(input)) {
            lines.filter(line -> least.size() < LIMIT || line.compareTo(least.peek()) < 0)
                    .forEach(line -> {
                        least.add(line);
                        if (least.size() > LIMIT) {
                            least.remove();
                        }
                    });
        }
        return least.stream().sorted().toList();
    }
}
