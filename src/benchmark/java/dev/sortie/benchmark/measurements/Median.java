package dev.sortie.benchmark.measurements;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** The middle of some measurements, or the mean of the middle two. */
final class Median {
    private Median() {}

    static <T> OptionalDouble of(List<T> rounds, ToDoubleFunction<T> figure) {
        return rounds.stream()
                .mapToDouble(figure)
                .sorted()
                .skip(Math.max(0, rounds.size() - 1) / 2)
                .limit(2 - rounds.size() % 2)
                .average();
    }
}
