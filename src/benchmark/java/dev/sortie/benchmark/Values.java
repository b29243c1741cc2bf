package dev.sortie.benchmark;

import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;

/** The random values that records are made of. */
final class Values {
    static final List<String> COUNTRIES =
            List.of("AR AU BR CA CH CN DE EG ES FR GB ID IN IT JP KR MX NG NL PL SE TR US ZA".split(" "));

    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int MAX_CENTS = 1_000_000;

    private Values() {}

    static String oneOf(List<String> choices, RandomGenerator random) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String alphanumeric(int length, RandomGenerator random) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[i] = ALPHABET.charAt(random.nextInt(ALPHABET.length()));
        }
        return new String(text);
    }

    /** From 0.00 to 9999.99. */
    static BigDecimal money(RandomGenerator random) {
        return BigDecimal.valueOf(random.nextInt(MAX_CENTS), 2);
    }
}
