package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.Competitors;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.Operation;
import dev.sortie.benchmark.workloads.OperationWorkload;
import dev.sortie.benchmark.workloads.SortTask;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;

/** Times the selected interfaces and peers on each selected {@link OperationWorkload}. */
final class OperationsMeasurement {
    private OperationsMeasurement() {}

    static String measure(Options options, ServerPool servers, Path output, FigureSink figures) throws Exception {
        var report = new StringJoiner("\n");
        InputFiles inputs = options.inputs();
        try (var competitors = Competitors.open(options, servers)) {
            for (OperationWorkload workload : options.operations()) {
                SortTask task = workload.task(inputs.size());
                Path input = task.operation() instanceof Operation.Merge(int files)
                        ? inputs.inSortedParts(task, files)
                        : inputs.of(task.dataset());
                List<Competitor> variants = competitors.all().stream()
                        .flatMap(competitor -> competitor.variants(task).stream())
                        .toList();
                Timings timings = new WorkloadRunner(variants, options.warmUps(), options.rounds(), output)
                        .run(Options.id(workload), task, input, new OutputVerifier(task, input));
                report.add(table(Options.id(workload), timings, figures).toString());
            }
        }
        return report.toString();
    }

    /** Gives each interface of Sortie its ratio to the fastest peer, and to every peer. */
    private static FigureTable table(String workload, Timings timings, FigureSink figures) {
        List<Competitor> peers =
                timings.seconds().keySet().stream().filter(Timings::isRanked).toList();
        var metrics = new ArrayList<>(List.of("seconds", "ratio"));
        peers.forEach(peer -> metrics.add(peer.id().replace('-', '_') + "_ratio"));
        var table = new FigureTable(figures, metrics.toArray(String[]::new));
        for (Competitor competitor : timings.seconds().keySet()) {
            double seconds = timings.median(competitor).orElseThrow();
            DoubleStream.Builder row = DoubleStream.builder().add(seconds);
            if (competitor.isSortie()) {
                timings.ratio(competitor).ifPresent(row);
                peers.forEach(peer -> row.add(timings.median(peer).orElseThrow() / seconds));
            }
            table.addRow(workload + " " + competitor.id(), row.build().toArray());
        }
        return table;
    }
}
