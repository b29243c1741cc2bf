package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The seconds that each round of a workload took, for the contenders that can do it. */
public record WorkloadResult(Workload workload, Map<Competitor, List<Double>> seconds) {
    public OptionalDouble median(Competitor competitor) {
        return Median.of(seconds.getOrDefault(competitor, List.of()), Double::doubleValue);
    }

    /** The fastest peer's median over this contender's, so above 1 it is faster; empty unless both ran. */
    public OptionalDouble ratio(Competitor sortie) {
        OptionalDouble own = median(sortie);
        OptionalDouble peer = seconds.keySet().stream()
                .filter(competitor -> !competitor.isSortie())
                .flatMapToDouble(competitor -> median(competitor).stream())
                .min();
        return own.isPresent() && peer.isPresent()
                ? OptionalDouble.of(peer.getAsDouble() / own.getAsDouble())
                : OptionalDouble.empty();
    }
}
