package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.Workload;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Locale;
import java.util.concurrent.FutureTask;

/** Measures the latency of consecutive small sorts while the service is busy sorting the large input. */
final class LatencyMeasurement {
    private static final int WARM_UPS = 500;

    /**
     * The pause between small sorts. Without it they would add load of their own, and most samples would come from the
     * moments when the service responds quickly.
     */
    private static final Duration PAUSE = Duration.ofMillis(5);

    private LatencyMeasurement() {}

    static String measure(ServerProcess server, Path input, Path output, FigureSink figures) throws Exception {
        URI url = server.address().resolve("/v1/sort");
        var times = new ArrayList<Double>();
        try (var probe = SmallRequest.sort(server, Workload.LINES.task, 0)) {
            for (int count = 0; count < WARM_UPS; count++) {
                probe.milliseconds();
            }
            var large = new FutureTask<>(() -> Commands.curl("-T", input, "-o", output, url));
            Thread.ofPlatform().start(large);
            do {
                times.add(probe.milliseconds());
                Thread.sleep(PAUSE);
            } while (!large.isDone());
            large.get();
        }
        times.sort(null);
        double median = times.get(times.size() / 2);
        double p99 = SmallRequest.percentile(times, 99);
        figures.add("single-call", "requests", times.size());
        figures.add("single-call", "median_ms", median);
        figures.add("single-call", "p99_ms", p99);
        figures.add("single-call", "max_ms", times.getLast());
        return String.format(
                Locale.ROOT,
                "%d sorts of %d records during a sort of the input: median %.1f ms, 99th percentile %.1f ms, longest %.1f ms.",
                times.size(),
                SmallRequest.RECORDS,
                median,
                p99,
                times.getLast());
    }
}
