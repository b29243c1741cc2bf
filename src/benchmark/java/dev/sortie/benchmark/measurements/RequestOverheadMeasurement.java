package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.Workload;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Compares the latency of a small sort with that of a minimal Spring Boot application that echoes the same body, using
 * the same libraries. The two are timed in alternating turns, so that noise affects both.
 */
final class RequestOverheadMeasurement {
    private static final String SOURCE = "src/benchmark/echo/Echo.java";

    private RequestOverheadMeasurement() {}

    static String measure(Options options, ServerProcess sortie, Path directory, FigureSink figures) throws Exception {
        try (ServerProcess bare = start(options, Files.createTempDirectory(directory, "echo"))) {
            var lines = new StringJoiner("\n");
            for (Workload workload : List.of(Workload.LINES, Workload.CSV, Workload.NDJSON_TWO_KEYS)) {
                lines.add(compare(workload, options, sortie, bare, figures));
            }
            return lines.toString();
        }
    }

    private static String compare(
            Workload workload, Options options, ServerProcess sortie, ServerProcess bare, FigureSink figures)
            throws Exception {
        SmallRequest.Medians medians;
        try (var sort = SmallRequest.sort(
                        sortie, workload.task, options.inputs().seed());
                var echo =
                        SmallRequest.echo(bare, workload.task, options.inputs().seed())) {
            medians = sort.alternateWith(echo, options.warmUps());
        }
        double sort = medians.own();
        double echo = medians.other();
        figures.add(Options.id(workload), "sort_ms", sort);
        figures.add(Options.id(workload), "echo_ms", echo);
        figures.add(Options.id(workload), "sort_over_echo", sort / echo);
        return String.format(
                Locale.ROOT,
                "%s, medians for %d records: a sort %.3g ms, an echo by Spring Boot %.3g ms, ratio %.2f.",
                workload.title,
                SmallRequest.RECORDS,
                sort,
                echo,
                sort / echo);
    }

    private static ServerProcess start(Options options, Path home) throws IOException, InterruptedException {
        try (var jar = FileSystems.newFileSystem(options.jar());
                var libraries = Files.list(jar.getPath("BOOT-INF/lib"))) {
            for (Path library : libraries.toList()) {
                String name = library.getFileName().toString();
                // With these on its class path, the echo application would require a login, and record spans.
                if (!name.matches(".*(security|tracing|opentelemetry).*")) {
                    Files.copy(library, home.resolve(name));
                }
            }
        }
        return ServerProcess.start(
                List.of(Commands.JAVA, "-cp", home + "/*", SOURCE, "--server.address=127.0.0.1"), home.resolve("log"));
    }
}
