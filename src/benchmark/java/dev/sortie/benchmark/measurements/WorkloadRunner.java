package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.verification.OutputVerifier;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.SortTask;
import dev.sortie.benchmark.workloads.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/**
 * Times the competitors on one workload and verifies every output. They take turns within each round, so that a
 * temporary slowdown of the machine affects all of them.
 */
public record WorkloadRunner(List<Competitor> competitors, int warmUps, int rounds, Path output) {
    public WorkloadResult run(Workload workload, InputFiles inputs) throws Exception {
        var verifier = new OutputVerifier(workload.task, inputs.of(workload.task.dataset()));
        Path input = inputs.of(workload.task.dataset(), workload.task.input());
        return new WorkloadResult(
                workload,
                run(Options.id(workload), workload.task, input, verifier).seconds());
    }

    /** {@code name} is for the progress messages. */
    Timings run(String name, SortTask task, Path input, OutputVerifier verifier) throws Exception {
        var sorts = new LinkedHashMap<Competitor, Competitor.Sort>();
        for (Competitor competitor : competitors) {
            competitor.prepare(task).ifPresent(sort -> sorts.put(competitor, sort));
        }
        var times = new LinkedHashMap<Competitor, List<Double>>();
        for (int round = 1 - warmUps; round <= rounds; round++) {
            for (Competitor competitor : sorts.keySet()) {
                double seconds = time(sorts.get(competitor), input, output);
                competitor.collect(task, output);
                String roundName = round > 0 ? "round " + round : "warm-up";
                System.err.printf(
                        Locale.ROOT,
                        "%s, %s, %s: %.3g s, %,d bytes%n",
                        name,
                        roundName,
                        competitor.name(),
                        seconds,
                        Files.size(output));
                competitor.cleanUp(task);
                verifier.check(output, competitor.isSortie());
                // Delete it now, so that the next competitor's time includes neither truncating it nor its writeback.
                Files.delete(output);
                if (round > 0) {
                    times.computeIfAbsent(competitor, _ -> new ArrayList<>()).add(seconds);
                }
            }
        }
        return () -> times;
    }

    static double time(Competitor.Sort sort, Path input, Path output) throws Exception {
        long start = System.nanoTime();
        sort.run(input, output);
        return (System.nanoTime() - start) / 1e9;
    }
}
