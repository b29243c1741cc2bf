package dev.sortie.benchmark;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The seconds that each round of a workload took, for the contenders that can do it. */
record Result(Workload workload, Map<Contender, List<Double>> seconds) {
    OptionalDouble median(Contender contender) {
        return Median.of(seconds.getOrDefault(contender, List.of()), Double::doubleValue);
    }

    /** The fastest peer's median over this contender's, so above 1 it is faster; empty unless both ran. */
    OptionalDouble ratio(Contender sortie) {
        OptionalDouble own = median(sortie);
        OptionalDouble peer = seconds.keySet().stream()
                .filter(contender -> !contender.isSortie())
                .flatMapToDouble(contender -> median(contender).stream())
                .min();
        return own.isPresent() && peer.isPresent()
                ? OptionalDouble.of(peer.getAsDouble() / own.getAsDouble())
                : OptionalDouble.empty();
    }
}
