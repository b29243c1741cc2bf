package dev.sortie.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The command line on one core against two. */
final class CoresProbe {
    /** The command line, held to some cores. */
    private record Pinned(CommandLine commandLine, String cores) implements Contender {
        @Override
        public String name() {
            return commandLine.name() + " on cores " + cores;
        }

        @Override
        public boolean isSortie() {
            return true;
        }

        @Override
        public Optional<Sort> prepare(Task task) {
            return Optional.of((input, output) -> {
                var command = new ProcessBuilder("taskset", "-c", cores);
                command.command().addAll(commandLine.command(task, input, output));
                Commands.run(command);
            });
        }
    }

    private CoresProbe() {}

    static String measure(Options options, CommandLine commandLine, Path output) throws Exception {
        var one = new Pinned(commandLine, "0");
        var two = new Pinned(commandLine, "0,1");
        var race = new Race(List.of(one, two), options.warmUps(), options.rounds(), output);
        var lines = new ArrayList<String>();
        for (Workload workload : List.of(Workload.LINES, Workload.CSV)) {
            Result result = race.run(workload, options.inputs());
            double onOne = result.median(one).orElseThrow();
            double onTwo = result.median(two).orElseThrow();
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
