package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Measures small sorts per second from concurrent clients. Each client has its own connection and its own input. */
final class ThroughputMeasurement {
    private static final int CLIENTS = 16;
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration SPAN = Duration.ofSeconds(3);

    private ThroughputMeasurement() {}

    static String measure(ServerProcess server, int warmUps, FigureSink figures) throws Exception {
        List<SmallRequest> clients = IntStream.range(0, CLIENTS)
                .mapToObj(seed -> SmallRequest.sort(server, Workload.LINES.task, seed))
                .toList();
        try {
            run(clients, WARM_UP.multipliedBy(warmUps));
            long start = System.nanoTime();
            List<Double> times = run(clients, SPAN);
            double seconds = (System.nanoTime() - start) / 1e9;
            double p99 = SmallRequest.percentile(times, 99);
            figures.add("single-call", "sorts_per_second", times.size() / seconds);
            figures.add("single-call", "p99_ms", p99);
            return String.format(
                    Locale.ROOT,
                    "%d clients sorting %d records each time: %.0f sorts a second, 99th percentile %.3g ms.",
                    CLIENTS,
                    SmallRequest.RECORDS,
                    times.size() / seconds,
                    p99);
        } finally {
            clients.forEach(SmallRequest::close);
        }
    }

    private static List<Double> run(List<SmallRequest> clients, Duration span) throws Exception {
        return Commands.runConcurrently(clients.stream()
                        .<Callable<List<Double>>>map(client -> () -> client.repeat(span))
                        .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
    }
}
