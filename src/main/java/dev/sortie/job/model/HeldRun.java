package dev.sortie.job.model;

import dev.sortie.store.Run;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A run, and where it lies.
 *
 * @param holders the lasting ids of the replicas' storage
 */
public record HeldRun(Run run, List<String> holders) {
    public static List<Run> runsOf(List<HeldRun> held) {
        return held.stream().map(HeldRun::run).toList();
    }

    /** The runs in groups, one for each replica that sorted some of them. */
    public static Collection<List<Run>> byFirstHolder(List<HeldRun> held) {
        return held.stream()
                .collect(Collectors.groupingBy(
                        each -> each.holders().getFirst(), Collectors.mapping(HeldRun::run, Collectors.toList())))
                .values();
    }
}
