package dev.sortie.benchmark;

import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A column of a {@link Table}.
 *
 * @param isNumber whether JSON writes its values without quotes
 */
record Column(String name, boolean isNumber, Function<RandomGenerator, Object> values) {
    static Column text(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, false, values);
    }

    static Column number(String name, Function<RandomGenerator, Object> values) {
        return new Column(name, true, values);
    }
}
