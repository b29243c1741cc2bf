package dev.sortie.benchmark.data;

import java.util.random.RandomGenerator;

/** Lines of so many bytes, line end included, that differ within their first few. */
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
