package dev.sortie.benchmark.measurements;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** Computes a median. For an even count it is the mean of the two middle values. */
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
