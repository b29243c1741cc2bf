package dev.sortie.benchmark;

import java.util.random.RandomGenerator;

/** Lines of 100 bytes, line end included, that differ within their first few. */
record RandomLines() implements Dataset {
    @Override
    public String fileName() {
        return "lines.txt";
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        return Values.alphanumeric(99, random);
    }
}
