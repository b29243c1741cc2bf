package dev.sortie.benchmark.data;

import java.util.random.RandomGenerator;

/** Random alphanumeric lines, each {@code bytes} long including the newline. */
public record RandomLines(int bytes) implements Dataset {
    @Override
    public String fileName() {
        return "lines-" + bytes + ".txt";
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        return RandomValues.alphanumeric(bytes - 1, random);
    }
}
