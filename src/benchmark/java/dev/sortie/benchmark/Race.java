package dev.sortie.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/** Times contenders in turn, round by round, so that a slow spell of the machine falls on all of them. */
record Race(List<Contender> contenders, int warmUps, int rounds, Path output) {
    Result run(Workload workload, Inputs inputs) throws Exception {
        var referee = new Referee(workload.task, inputs.of(workload.task.dataset()));
        Path input = inputs.of(workload.task.dataset(), workload.task.input());
        var sorts = new LinkedHashMap<Contender, Contender.Sort>();
        for (Contender contender : contenders) {
            contender.prepare(workload.task).ifPresent(sort -> sorts.put(contender, sort));
        }
        var result = new Result(workload, new LinkedHashMap<>());
        for (int round = 1 - warmUps; round <= rounds; round++) {
            for (Contender contender : sorts.keySet()) {
                double seconds = time(sorts.get(contender), input, output);
                String lap = round > 0 ? "round " + round : "warm-up";
                System.err.printf(
                        Locale.ROOT,
                        "%s, %s, %s: %.3g s, %,d bytes%n",
                        Options.id(workload),
                        lap,
                        contender.name(),
                        seconds,
                        Files.size(output));
                contender.cleanUp(workload.task);
                referee.check(output, contender.isSortie());
                // Nobody pays for truncating this file, or for the kernel writing it back.
                Files.delete(output);
                if (round > 0) {
                    result.seconds()
                            .computeIfAbsent(contender, _ -> new ArrayList<>())
                            .add(seconds);
                }
            }
        }
        return result;
    }

    static double time(Contender.Sort sort, Path input, Path output) throws Exception {
        long start = System.nanoTime();
        sort.run(input, output);
        return (System.nanoTime() - start) / 1e9;
    }
}
