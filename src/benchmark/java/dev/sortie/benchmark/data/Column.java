package dev.sortie.benchmark.data;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A column of a {@link Table}.
 *
 * @param isNumber whether JSON writes the values without quotes
 * @param values generates a value, given the record's position in the input and a source of randomness
 */
record Column(String name, boolean isNumber, BiFunction<Long, RandomGenerator, Object> values) {
    static Column text(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, false, (_, random) -> values.apply(random));
    }

    static Column number(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, true, (_, random) -> values.apply(random));
    }
}
