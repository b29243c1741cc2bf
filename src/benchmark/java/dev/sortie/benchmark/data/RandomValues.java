package dev.sortie.benchmark.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Generators of random field values. */
public final class RandomValues {
    public static final List<String> COUNTRIES =
            List.of("AR AU BR CA CH CN DE EG ES FR GB ID IN IT JP KR MX NG NL PL SE TR US ZA".split(" "));

    public static final DateTimeFormatter DAY_FIRST_TIME =
            DateTimeFormatter.ofPattern("dd/MM/yyyy HH:mm", Locale.ENGLISH);
    public static final DateTimeFormatter NAMED_MONTH = DateTimeFormatter.ofPattern("dd-MMM-yyyy", Locale.ENGLISH);

    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final int SPAN_DAYS = 3 * 365;
    private static final List<String> SYLLABLES =
            List.of("an ber da el fen gar hau in ka lo man ne or pe ri sch ste tu un ver wal zu".split(" "));
    private static final List<String> GERMAN_SYLLABLES = List.of(
            "an än bar bär da el fen gru grü hau häu in ko kö lich mu mü ne ol öl sch ste u ü ver zu".split(" "));
    private static final List<String> ESCAPED_SYLLABLES =
            List.of("an ber lo é \\u00e9 ñ ü \\u00fc жи \\u0436 東京 \\u6771 \\\" \\\\ \\/".split(" "));
    private static final List<String> FILE_STEMS = List.of("chapter", "frame", "img", "invoice", "report", "scan");
    private static final List<String> STAGES = List.of("alpha", "beta", "rc");
    private static final String ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int MAX_CENTS = 1_000_000;

    private RandomValues() {}

    public static String oneOf(List<String> choices, RandomGenerator random) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static String alphanumeric(int length, RandomGenerator random) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) {
            text[i] = ALPHABET.charAt(random.nextInt(ALPHABET.length()));
        }
        return new String(text);
    }

    /** Much faster than {@link #alphanumeric}, but a few of the characters are a quarter more likely than the rest. */
    static void fillAlphanumeric(byte[] text, RandomGenerator random) {
        random.nextBytes(text);
        for (int i = 0; i < text.length; i++) {
            text[i] = (byte) ALPHABET.charAt(Byte.toUnsignedInt(text[i]) * ALPHABET.length() >> Byte.SIZE);
        }
    }

    /** From 0.00 to 9999.99. */
    public static BigDecimal money(RandomGenerator random) {
        return BigDecimal.valueOf(random.nextInt(MAX_CENTS), 2);
    }

    /** Like {@link #money}, but 1% of the values are not numbers. */
    public static Object dirtyMoney(RandomGenerator random) {
        return random.nextInt(100) == 0 ? "approx " + random.nextInt(1000) : money(random);
    }

    public static String dollars(RandomGenerator random) {
        return "$" + grouped(',', '.', random);
    }

    public static String decimalComma(RandomGenerator random) {
        return grouped('.', ',', random);
    }

    /** An amount below ten million, with two decimals and up to two thousands separators. */
    private static String grouped(char separator, char point, RandomGenerator random) {
        int cents = random.nextInt(100, Math.powExact(10, random.nextInt(6, 10)));
        var digits = new StringBuilder().append(cents);
        int whole = digits.length() - 2;
        digits.insert(whole, point);
        for (int at = whole - 3; at > 0; at -= 3) {
            digits.insert(at, separator);
        }
        return digits.toString();
    }

    public static String scientific(RandomGenerator random) {
        return (random.nextBoolean() ? "-" : "") + BigDecimal.valueOf(random.nextInt(1_000_000, 10_000_000), 6) + "e"
                + random.nextInt(-20, 21);
    }

    public static LocalDate date(RandomGenerator random) {
        return FIRST_DAY.plusDays(random.nextInt(SPAN_DAYS));
    }

    public static String namedMonth(RandomGenerator random) {
        return NAMED_MONTH.format(date(random));
    }

    public static String dayFirstTime(RandomGenerator random) {
        return DAY_FIRST_TIME.format(date(random).atTime(random.nextInt(24), random.nextInt(60)));
    }

    public static String word(RandomGenerator random) {
        return word(SYLLABLES, random);
    }

    /** A German-looking word. Most contain an umlaut. */
    public static String germanWord(RandomGenerator random) {
        return word(GERMAN_SYLLABLES, random);
    }

    /** The content of a JSON string, in which the same character may appear literally or as an escape. */
    public static String escapedWord(RandomGenerator random) {
        return word(ESCAPED_SYLLABLES, random);
    }

    /** One of a million names, with a Zipf distribution: the frequency of the n-th name is proportional to 1/n. */
    public static String zipfName(RandomGenerator random) {
        long rank = (long) StrictMath.pow(1_000_000, random.nextDouble());
        return alphanumeric(12, new SplittableRandom(rank));
    }

    /** A word of three to six syllables. Half of the words are capitalised. */
    private static String word(List<String> syllables, RandomGenerator random) {
        var word = new StringBuilder();
        for (int left = random.nextInt(3, 7); left > 0; left--) {
            word.append(oneOf(syllables, random));
        }
        if (random.nextBoolean()) {
            word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
        }
        return word.toString();
    }

    /** An item name. A third of them contain a quote and a comma. */
    public static String item(RandomGenerator random) {
        return random.nextInt(3) == 0 ? random.nextInt(1, 40) + "\" pipe, " + word(random) : word(random);
    }

    public static String numberedName(RandomGenerator random) {
        return oneOf(FILE_STEMS, random) + "-" + random.nextInt(2000) + "-" + random.nextInt(500);
    }

    /** A semantic version. A fifth of them are pre-releases. */
    public static String version(RandomGenerator random) {
        String release = random.nextInt(20) + "." + random.nextInt(50) + "." + random.nextInt(200);
        return random.nextInt(5) == 0 ? release + "-" + oneOf(STAGES, random) + "." + random.nextInt(1, 13) : release;
    }

    public static String ipv4(RandomGenerator random) {
        return random.nextInt(1, 224) + "." + random.nextInt(256) + "." + random.nextInt(256) + "."
                + random.nextInt(256);
    }

    /** From 1.0K to 999T. */
    public static String size(RandomGenerator random) {
        Object amount =
                random.nextBoolean() ? BigDecimal.valueOf(random.nextInt(10, 100), 1) : random.nextInt(10, 1000);
        return amount.toString() + "KMGT".charAt(random.nextInt(4));
    }
}
