package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.SortieCommandLine;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.workloads.SortTask;
import dev.sortie.benchmark.workloads.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Measures the speed-up of {@code sortie sort} from one core to two. */
final class CoreScalingMeasurement {
    /** The command line, pinned by {@code taskset} to the listed {@code cores}. */
    private record Pinned(SortieCommandLine commandLine, String cores) implements Competitor {
        @Override
        public String id() {
            return commandLine.id();
        }

        @Override
        public String name() {
            return commandLine.name() + " on cores " + cores;
        }

        @Override
        public boolean isSortie() {
            return true;
        }

        @Override
        public Optional<Sort> prepare(SortTask task) {
            return Optional.of((input, output) -> {
                var command = new ProcessBuilder("taskset", "-c", cores);
                command.command().addAll(commandLine.command(task, input, output));
                Commands.run(command);
            });
        }
    }

    private CoreScalingMeasurement() {}

    static String measure(Options options, SortieCommandLine commandLine, Path output, FigureSink figures)
            throws Exception {
        var one = new Pinned(commandLine, "0");
        var two = new Pinned(commandLine, "0,1");
        var runner = new WorkloadRunner(List.of(one, two), options.warmUps(), options.rounds(), output);
        var lines = new ArrayList<String>();
        for (Workload workload : List.of(Workload.LINES, Workload.CSV)) {
            WorkloadResult result = runner.run(workload, options.inputs());
            double onOne = result.median(one).orElseThrow();
            double onTwo = result.median(two).orElseThrow();
            figures.add(Options.id(workload), "one_core_seconds", onOne);
            figures.add(Options.id(workload), "two_core_seconds", onTwo);
            figures.add(Options.id(workload), "speedup", onOne / onTwo);
            lines.add(String.format(
                    Locale.ROOT,
                    "%s, in the command line: %.3g s on one core, %.3g s on two, ratio %.2f.",
                    workload.title,
                    onOne,
                    onTwo,
                    onOne / onTwo));
        }
        return String.join("\n", lines);
    }
}
