package dev.sortie.benchmark.data;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A column of a {@link Table}.
 *
 * @param values makes a value from the position of its record
 * @param isNumber whether JSON writes its values without quotes
 */
record Column(String name, boolean isNumber, BiFunction<Long, RandomGenerator, Object> values) {
    static Column text(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, false, (_, random) -> values.apply(random));
    }

    static Column number(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, true, (_, random) -> values.apply(random));
    }
}
