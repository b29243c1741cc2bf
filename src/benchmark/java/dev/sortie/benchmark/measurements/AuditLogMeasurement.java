package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Compares the latency of a small sort with and without the audit log, in each log format. Two servers that differ only in
 * that setting are timed in alternating turns. Their logs go to files. Each round starts a new pair, because the JIT leaves
 * two equal servers a few percent apart.
 */
final class AuditLogMeasurement {
    private AuditLogMeasurement() {}

    static String measure(Options options, ServerPool servers, FigureSink figures) throws Exception {
        return compare("plain", List.of(), options, servers, figures) + "\n"
                + compare("ecs", List.of("--logging.structured.format.console=ecs"), options, servers, figures);
    }

    private static String compare(
            String format, List<String> settings, Options options, ServerPool servers, FigureSink figures)
            throws Exception {
        var rounds = new ArrayList<SmallRequest.Medians>();
        for (int round = 0; round < options.rounds(); round++) {
            try (ServerProcess audited = start(servers, settings, "info");
                    ServerProcess silent = start(servers, settings, "off");
                    var with = SmallRequest.sort(
                            audited, Workload.LINES.task, options.inputs().seed());
                    var without = SmallRequest.sort(
                            silent, Workload.LINES.task, options.inputs().seed())) {
                rounds.add(with.alternateWith(without, options.warmUps()));
            }
        }
        double with = Median.of(rounds, SmallRequest.Medians::own).orElseThrow();
        double without = Median.of(rounds, SmallRequest.Medians::other).orElseThrow();
        double ratio = Median.of(rounds, SmallRequest.Medians::ratio).orElseThrow();
        figures.add(format, "audited_ms", with);
        figures.add(format, "unaudited_ms", without);
        figures.add(format, "audited_over_unaudited", ratio);
        return String.format(
                Locale.ROOT,
                "Log format %s, medians for %d lines: %.3g ms with the audit log, %.3g ms without, ratio %.3f.",
                format,
                SmallRequest.RECORDS,
                with,
                without,
                ratio);
    }

    private static ServerProcess start(ServerPool servers, List<String> settings, String level) throws Exception {
        return servers.start(
                List.of(),
                Stream.concat(settings.stream(), Stream.of("--logging.level.sortie.audit=" + level))
                        .toList());
    }
}
