package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.Peer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The times of the competitors on one task, and how they compare. */
public interface Timings {
    /** The time of each round, by competitor. Competitors that skipped the task are absent. */
    Map<Competitor, List<Double>> seconds();

    default OptionalDouble median(Competitor competitor) {
        return Median.of(seconds().getOrDefault(competitor, List.of()), Double::doubleValue);
    }

    /**
     * The fastest peer's median divided by the median of {@code sortie}, so above 1 Sortie is faster. Empty unless both
     * ran.
     */
    default OptionalDouble ratio(Competitor sortie) {
        OptionalDouble own = median(sortie);
        Optional<Competitor> peer = fastestPeer();
        return own.isPresent() && peer.isPresent()
                ? OptionalDouble.of(median(peer.get()).orElseThrow() / own.getAsDouble())
                : OptionalDouble.empty();
    }

    default Optional<Competitor> fastestPeer() {
        return seconds().keySet().stream()
                .filter(Timings::isRanked)
                .min(Comparator.comparingDouble(peer -> median(peer).orElseThrow()));
    }

    /** Whether {@code competitor} can be the fastest peer. */
    static boolean isRanked(Competitor competitor) {
        return !competitor.isSortie() && !competitor.id().equals(Options.id(Peer.SPARK));
    }
}
