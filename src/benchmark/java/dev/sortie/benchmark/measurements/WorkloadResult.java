package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.workloads.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Optional<Competitor> peer = fastestPeer();
        return own.isPresent() && peer.isPresent()
                ? OptionalDouble.of(median(peer.get()).orElseThrow() / own.getAsDouble())
                : OptionalDouble.empty();
    }

    public Optional<Competitor> fastestPeer() {
        return seconds.keySet().stream()
                .filter(competitor -> !competitor.isSortie())
                .min(Comparator.comparingDouble(peer -> median(peer).orElseThrow()));
    }
}
