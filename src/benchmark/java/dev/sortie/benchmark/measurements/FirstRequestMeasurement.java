package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Compares the first request to a newly started service with the median of the next three. */
final class FirstRequestMeasurement {
    private static final int LATER_REQUESTS = 3;

    private FirstRequestMeasurement() {}

    static String measure(ServerPool servers, Path input, Path output, FigureSink figures) throws Exception {
        var verifier = new OutputVerifier(Workload.LINES.task, input);
        var seconds = new ArrayList<Double>();
        try (ServerProcess server = servers.start(List.of(), List.of())) {
            while (seconds.size() <= LATER_REQUESTS) {
                seconds.add(WorkloadRunner.time(
                        (from, to) -> Commands.curl("-T", from, "-o", to, server.address() + "/v1/sort"),
                        input,
                        output));
                verifier.check(output, true);
                Files.delete(output);
            }
        }
        double first = seconds.removeFirst();
        double later = Median.of(seconds, Double::doubleValue).orElseThrow();
        figures.add("single-call", "first_seconds", first);
        figures.add("single-call", "later_seconds", later);
        figures.add("single-call", "first_over_later", first / later);
        return String.format(
                Locale.ROOT,
                "The first request after a start: %.3g s; median of the next %d: %.3g s; ratio %.2f.",
                first,
                LATER_REQUESTS,
                later,
                first / later);
    }
}
