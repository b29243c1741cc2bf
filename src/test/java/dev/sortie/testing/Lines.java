package dev.sortie.testing;

import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded text input, and the order in which it must come back. */
public final class Lines {
    /** Occurs in every line, so that tests can check that no record reaches a log. */
    public static final String SECRET = "confidential";

    public static final int LENGTH = 100;

    private Lines() {}

    public static String random(int count) {
        return random(count, count);
    }

    public static String random(int count, long seed) {
        Random random = new Random(seed);
        String rest = SECRET + ".".repeat(LENGTH - 17 - SECRET.length()) + "\n";
        return Stream.generate(() -> HexFormat.of().toHexDigits(random.nextLong()) + rest)
                .limit(count)
                .collect(Collectors.joining());
    }

    public static String sorted(String lines) {
        return lines.lines().sorted().collect(Collectors.joining("\n", "", "\n"));
    }
}
