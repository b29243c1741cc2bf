package dev.sortie.benchmark.verification;

import dev.sortie.benchmark.data.RandomValues;
import dev.sortie.benchmark.workloads.SortKey;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;

/**
 * Parses a key into a {@link Comparable} whose natural order is the expected one. It uses neither the service's code
 * nor its libraries, and handles only the values that {@link RandomValues} generates.
 */
final class ReferenceKeys {
    private static final int PADDED_DIGITS = 10;
    private static final BigDecimal AFTER_ALL_AMOUNTS = BigDecimal.valueOf(Long.MAX_VALUE);

    private ReferenceKeys() {}

    static Comparable<?> of(SortKey.Type type, String value) {
        return switch (type) {
            case TEXT, DATE, TIME -> value;
            case MONEY, INTEGER, SCIENTIFIC -> new BigDecimal(value);
            case GERMAN -> german(value);
            case ANY_CASE -> value.toLowerCase(Locale.ROOT);
            case NATURAL, IPV4 -> padded(value);
            // The tilde sorts after the hyphen, so a release follows its pre-releases.
            case SEMVER -> padded(value) + (value.contains("-") ? "" : "~");
            case SIZE -> size(value);
            case DOLLARS -> new BigDecimal(value.substring(1).replace(",", ""));
            case DECIMAL_COMMA -> new BigDecimal(value.replace(".", "").replace(',', '.'));
            case DAY_FIRST_TIME -> LocalDateTime.parse(value, RandomValues.DAY_FIRST_TIME);
            case NAMED_MONTH -> LocalDate.parse(value, RandomValues.NAMED_MONTH);
            case DIRTY_MONEY -> Character.isDigit(value.charAt(0)) ? new BigDecimal(value) : AFTER_ALL_AMOUNTS;
        };
    }

    /** DIN 5007-1: compares base letters first, then umlauts, then case, with lower case first. */
    private static String german(String word) {
        String small = word.toLowerCase(Locale.ROOT);
        String letters = small.replace('ä', 'a').replace('ö', 'o').replace('ü', 'u');
        return letters + ' ' + small + ' ' + (word.equals(small) ? 0 : 1);
    }

    /** Left-pads each run of digits with zeros to {@link #PADDED_DIGITS}, so that text order equals numeric order. */
    private static String padded(String text) {
        var padded = new StringBuilder();
        for (int start = 0, end = 0; end <= text.length(); end++) {
            if (end == text.length() || !Character.isDigit(text.charAt(end))) {
                padded.repeat('0', end > start ? PADDED_DIGITS - (end - start) : 0);
                padded.append(text, start, Math.min(end + 1, text.length()));
                start = end + 1;
            }
        }
        return padded.toString();
    }

    private static double size(String size) {
        int last = size.length() - 1;
        return Double.parseDouble(size.substring(0, last)) * Math.pow(1024, "BKMGT".indexOf(size.charAt(last)));
    }
}
