package dev.sortie.service;

import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded text input, and the order in which it must come back. */
final class Lines {
    /** Stands in every line, and so must stand in no log. */
    static final String SECRET = "confidential";

    static final int LENGTH = 100;

    private Lines() {}

    static String random(int count) {
        return random(count, count);
    }

    static String random(int count, long seed) {
        Random random = new Random(seed);
        String rest = SECRET + ".".repeat(LENGTH - 17 - SECRET.length()) + "\n";
        return Stream.generate(() -> HexFormat.of().toHexDigits(random.nextLong()) + rest)
                .limit(count)
                .collect(Collectors.joining());
    }

    static String sorted(String lines) {
        return lines.lines().sorted().collect(Collectors.joining("\n", "", "\n"));
    }
}
