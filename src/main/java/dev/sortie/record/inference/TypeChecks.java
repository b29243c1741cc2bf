package dev.sortie.record.inference;

import dev.sortie.record.key.DelegatingType;
import dev.sortie.record.key.KeyErrors;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.NumberType;
import dev.sortie.record.key.TimeType;
import dev.sortie.record.value.UnsupportedNumbers;
import dev.sortie.record.value.UnsupportedTimes;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks the outcome of a vote against what the values look like. Codes and versions stay text though most of them read as
 * numbers or dates, and numbers or times in a spelling that is not read never become text silently.
 *
 * @param values the key's first values that hold a digit
 * @param counted how many values have a say, these included
 */
record TypeChecks(KeySpec spec, List<SampleValue> values, int counted) {
    /** ZIP+4, and phone numbers in groups. */
    private static final Pattern GROUPED_DIGITS = Pattern.compile(
            "\\+?\\d{5,}|\\d{5}-\\d{3,4}|(?=(\\D{0,2}\\d){7})(?!\\d{4}-\\d\\d-\\d\\d$)[+(]{0,2}\\d{1,5}([-() ]{1,2}\\d{1,10}){1,5}");

    private static final Pattern ID = Pattern.compile("[0-9A-Za-z]{5,}");

    /** Three parts that are no date, and not padded as a mistyped date would be. */
    private static final Pattern VERSION = Pattern.compile("\\d{1,2}\\.\\d+\\.\\d|0\\.\\d+\\.\\d+|\\d+\\.0\\.\\d+");

    /** A size among other sizes, but by itself as likely a seat or a flat. */
    private static final Pattern BYTES = Pattern.compile("\\d+ ?B");

    /** Ordinary text is passed after about so many values, since a majority would show among them. */
    private static final int PROBE_SIZE = 24;

    /** Whether only some values are such numbers, and all are postal codes, phone numbers, IP addresses or ids of one length. */
    boolean areCodes(KeyType number) {
        if (values.stream().allMatch(value -> value.fits(number))) {
            return false;
        }
        return allMatch(GROUPED_DIGITS)
                || values.stream().allMatch(value -> value.fits(DelegatingType.IP))
                || (allMatch(ID)
                        && values.stream()
                                        .map(value -> value.text.length())
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** Whether what reads as dates with two-digit years, like {@code 1.2.10}, stands among versions. */
    boolean areVersions() {
        return values.stream().anyMatch(value -> VERSION.matcher(value.text).matches())
                && values.stream()
                        .allMatch(value -> value.fits(DelegatingType.SEMVER) && !value.fitsAny(TimeType.candidates(0)));
    }

    private boolean allMatch(Pattern pattern) {
        return values.stream().allMatch(value -> pattern.matcher(value.text).matches());
    }

    /**
     * Refuses the key if most values are times of which some are not read.
     *
     * @param standardTimes how many more values are times of RFC 3339
     */
    void rejectUnsupportedTimes(int standardTimes) {
        List<KeyType> known = new ArrayList<>(TimeType.candidates(TimeType.FIRST_YEAR));
        known.add(TimeType.NO_YEAR);
        known.add(TimeType.CLOCK);
        List<SampleValue> unsupported = unsupportedIfMajority(standardTimes, value -> value.fitsAny(known), value -> {
            SampleValue ascii = value.inAscii();
            return ascii.fitsAny(known) || UnsupportedTimes.matches(ascii.text);
        });
        if (!unsupported.isEmpty()) {
            String example = unsupported.getFirst().text;
            throw KeyErrors.unsupportedTime(spec, example, patternsFor(example));
        }
    }

    /** The values that are not read but look alike, if they are a majority with those that are read and so many more. */
    private List<SampleValue> unsupportedIfMajority(
            int more, Predicate<SampleValue> isRead, Predicate<SampleValue> looksAlike) {
        // Odd, so that it does not fall in step with rows that alternate.
        int stride = values.size() / PROBE_SIZE | 1;
        boolean worthCounting = more > 0
                || IntStream.iterate(0, index -> index < values.size(), index -> index + stride)
                        .mapToObj(values::get)
                        .anyMatch(isRead.or(looksAlike));
        if (!worthCounting) {
            return List.of();
        }
        List<SampleValue> notRead = values.stream().filter(isRead.negate()).toList();
        List<SampleValue> unsupported = notRead.stream().filter(looksAlike).toList();
        return (more + values.size() - notRead.size() + unsupported.size()) * 2 > counted ? unsupported : List.of();
    }

    /** The patterns that read the most values, if that is more than half: one for each order of day and month. */
    private List<KeyType> patternsFor(String example) {
        List<KeyType> best = UnsupportedTimes.patternsFor(example).stream()
                .flatMap(
                        patterns -> patterns.stream()
                                .flatMap(TypeChecks::typeOf)
                                .max(Comparator.comparingLong(this::countAccepted))
                                .stream())
                .distinct()
                .toList();
        long most = best.stream().mapToLong(this::countAccepted).max().orElse(0);
        return best.stream()
                .filter(type -> most * 2 > counted && countAccepted(type) == most)
                .toList();
    }

    private static Stream<KeyType> typeOf(String pattern) {
        try {
            return Stream.of(TimeType.parse(pattern));
        } catch (ProblemException noPattern) {
            return Stream.empty();
        }
    }

    private long countAccepted(KeyType type) {
        return values.stream().filter(value -> value.fits(type)).count();
    }

    /**
     * Refuses the key if most values are numbers of which some are not read.
     *
     * @param jsonNumbers how many more values are JSON's own numbers
     */
    void rejectUnsupportedNumbers(int jsonNumbers) {
        List<SampleValue> unsupported = unsupportedIfMajority(
                jsonNumbers,
                value -> value.fits(NumberType.PLAIN)
                        || BYTES.matcher(value.text).matches(),
                value -> UnsupportedNumbers.matches(value.text) || hasOtherDigits(value));
        if (!unsupported.isEmpty()) {
            throw KeyErrors.unsupportedNumber(spec, unsupported.getFirst().text, ordersOf(unsupported));
        }
    }

    private static boolean hasOtherDigits(SampleValue value) {
        SampleValue ascii = value.inAscii();
        return !ascii.text.equals(value.text) && ascii.isNumber() && !value.isNumber();
    }

    /** The declared types that put such numbers in order. */
    private List<KeyType> ordersOf(List<SampleValue> unsupported) {
        if (unsupported.stream().allMatch(value -> value.text.matches("[0-9]+(st|nd|rd|th)"))) {
            return List.of(DelegatingType.NATURAL);
        }
        return unsupported.stream().allMatch(value -> value.fits(DelegatingType.SIZE))
                ? List.of(DelegatingType.SIZE)
                : List.of();
    }
}
