package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The time of each round of one workload, by competitor. Competitors that skipped the workload are absent. */
public record WorkloadResult(Workload workload, Map<Competitor, List<Double>> seconds) {
    public OptionalDouble median(Competitor competitor) {
        return Median.of(seconds.getOrDefault(competitor, List.of()), Double::doubleValue);
    }

    /**
     * The fastest peer's median divided by the median of {@code sortie}, so above 1 Sortie is faster. Empty unless both
     * ran.
     */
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
