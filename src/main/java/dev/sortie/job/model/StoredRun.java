package dev.sortie.job.model;

import dev.sortie.engine.run.Run;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A run and the ids of the replicas that store it. The first one sorted the run, unless its copy has been moved. */
public record StoredRun(Run run, List<String> holders) {
    public static List<Run> runsOf(List<StoredRun> held) {
        return held.stream().map(StoredRun::run).toList();
    }

    /** The runs in groups, one for each replica that sorted some of them. */
    public static Collection<List<Run>> byFirstHolder(List<StoredRun> held) {
        return held.stream()
                .collect(Collectors.groupingBy(
                        each -> each.holders().getFirst(), Collectors.mapping(StoredRun::run, Collectors.toList())))
                .values();
    }
}
