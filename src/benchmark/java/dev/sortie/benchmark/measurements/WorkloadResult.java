package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.competitors.Peer;
import dev.sortie.benchmark.competitors.SortieInterface;
import dev.sortie.benchmark.workloads.Workload;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The time of each round of one workload, by competitor. Competitors that skipped the workload are absent. */
public record WorkloadResult(Workload workload, @Override Map<Competitor, List<Double>> seconds) implements Timings {
    /** Spark's median divided by that of {@code store-cluster}. Empty unless both ran. */
    public OptionalDouble sparkRatio() {
        OptionalDouble spark = median(Peer.SPARK);
        OptionalDouble cluster = median(SortieInterface.STORE_CLUSTER);
        return spark.isPresent() && cluster.isPresent()
                ? OptionalDouble.of(spark.getAsDouble() / cluster.getAsDouble())
                : OptionalDouble.empty();
    }

    /** The geometric mean of {@link #sparkRatio} over the headline. Empty unless both ran all of its workloads. */
    public static OptionalDouble headlineSparkRatio(List<WorkloadResult> results) {
        var logarithms = results.stream()
                .filter(result -> result.workload().isHeadline())
                .flatMapToDouble(result -> result.sparkRatio().stream())
                .map(Math::log)
                .summaryStatistics();
        return logarithms.getCount()
                        == Stream.of(Workload.values())
                                .filter(Workload::isHeadline)
                                .count()
                ? OptionalDouble.of(Math.exp(logarithms.getAverage()))
                : OptionalDouble.empty();
    }

    private OptionalDouble median(Enum<?> choice) {
        return seconds.keySet().stream()
                .filter(competitor -> competitor.id().equals(Options.id(choice)))
                .flatMapToDouble(competitor -> median(competitor).stream())
                .findAny();
    }
}
