package dev.sortie.record.inference;

import dev.sortie.record.key.KeyErrors;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.KeyTypes;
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
 * Corrects {@link TypeInference}'s majority rule in both directions. Codes and versions stay text even if most parse as
 * numbers or dates, and numbers or times in an unsupported format are rejected rather than silently sorted as text.
 *
 * @param values the sampled values that contain a digit
 * @param counted the number of values of which a majority is needed, including {@code values}
 */
record TypeChecks(KeySpec spec, List<SampleValue> values, int counted) {
    /** ZIP+4, and phone numbers in groups. */
    private static final Pattern GROUPED_DIGITS = Pattern.compile(
            "\\+?\\d{5,}|\\d{5}-\\d{3,4}|(?=(\\D{0,2}\\d){7})(?!\\d{4}-\\d\\d-\\d\\d$)[+(]{0,2}\\d{1,5}([-() ]{1,2}\\d{1,10}){1,5}");

    private static final Pattern ID = Pattern.compile("[0-9A-Za-z]{5,}");

    /** Three dotted numbers that are more likely a version than a mistyped date: {@code 1.2.3}, {@code 0.10.12}. */
    private static final Pattern VERSION = Pattern.compile("\\d{1,2}\\.\\d+\\.\\d|0\\.\\d+\\.\\d+|\\d+\\.0\\.\\d+");

    /** A value like {@code 12B} is a size among other sizes, but alone is as likely a seat or a flat number. */
    private static final Pattern BYTES = Pattern.compile("\\d+ ?B");

    /** How many values to probe first. If none looks like a number or time, the full scan is skipped. */
    private static final int PROBE_SIZE = 24;

    /** Whether the values are postal codes, phone numbers, IP addresses or ids, only some of which parse as numbers. */
    boolean areCodes(KeyType number) {
        if (allFit(values, number)) {
            return false;
        }
        int length = values.getFirst().text().length();
        boolean sameLength = values.stream().allMatch(value -> value.text().length() == length);
        return allMatch(GROUPED_DIGITS) || allFit(values, KeyTypes.IP) || (sameLength && allMatch(ID));
    }

    /** Whether values like {@code 1.2.10}, which parse as dates with two-digit years, are really versions. */
    boolean areVersions() {
        return values.stream().anyMatch(value -> VERSION.matcher(value.text()).matches())
                && values.stream()
                        .allMatch(value -> value.fits(KeyTypes.SEMVER) && !value.fitsAny(TimeType.candidates(0)));
    }

    private static boolean allFit(List<SampleValue> values, KeyType type) {
        return values.stream().allMatch(value -> value.fits(type));
    }

    private boolean allMatch(Pattern pattern) {
        return values.stream().allMatch(value -> pattern.matcher(value.text()).matches());
    }

    /** Rejects a key of mostly times if some are in an unsupported format. {@code standardTimes} counts RFC 3339 values. */
    void rejectUnsupportedTimes(int standardTimes) {
        List<KeyType> known = new ArrayList<>(TimeType.candidates(TimeType.FIRST_YEAR));
        known.add(TimeType.NO_YEAR);
        known.add(TimeType.CLOCK);
        List<SampleValue> unsupported = unsupportedIfMajority(standardTimes, value -> value.fitsAny(known), value -> {
            SampleValue ascii = value.inAscii();
            return ascii.fitsAny(known) || UnsupportedTimes.matches(ascii.text());
        });
        if (!unsupported.isEmpty()) {
            String example = unsupported.getFirst().text();
            throw KeyErrors.unsupportedTime(spec, example, patternsFor(example));
        }
    }

    /**
     * The values that fail {@code isRead} but pass {@code looksAlike}, provided that {@code more + read + lookalikes} is a
     * majority; otherwise none.
     */
    private List<SampleValue> unsupportedIfMajority(
            int more, Predicate<SampleValue> isRead, Predicate<SampleValue> looksAlike) {
        // An odd stride, so that alternating kinds of row are both probed.
        int stride = values.size() / PROBE_SIZE | 1;
        IntStream probes = IntStream.iterate(0, index -> index < values.size(), index -> index + stride);
        if (more == 0 && probes.mapToObj(values::get).noneMatch(isRead.or(looksAlike))) {
            return List.of();
        }
        List<SampleValue> notRead = values.stream().filter(isRead.negate()).toList();
        List<SampleValue> unsupported = notRead.stream().filter(looksAlike).toList();
        return (more + values.size() - notRead.size() + unsupported.size()) * 2 > counted ? unsupported : List.of();
    }

    /** The time patterns that parse the most values, if that is a majority: at most one per order of day and month. */
    private List<KeyType> patternsFor(String example) {
        List<KeyType> best = UnsupportedTimes.patternsFor(example).stream()
                .map(patterns -> patterns.stream().flatMap(TypeChecks::typeOf))
                .flatMap(types -> types.max(Comparator.comparingLong(this::countAccepted)).stream())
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

    /** Rejects a key of mostly numbers if some are in an unsupported format. {@code jsonNumbers} counts JSON literals. */
    void rejectUnsupportedNumbers(int jsonNumbers) {
        Predicate<SampleValue> isRead = value ->
                value.fits(NumberType.PLAIN) || BYTES.matcher(value.text()).matches();
        Predicate<SampleValue> looksAlike = value -> UnsupportedNumbers.matches(value.text()) || hasOtherDigits(value);
        List<SampleValue> unsupported = unsupportedIfMajority(jsonNumbers, isRead, looksAlike);
        if (!unsupported.isEmpty()) {
            throw KeyErrors.unsupportedNumber(spec, unsupported.getFirst().text(), ordersOf(unsupported));
        }
    }

    private static boolean hasOtherDigits(SampleValue value) {
        SampleValue ascii = value.inAscii();
        return !ascii.text().equals(value.text()) && ascii.isNumber() && !value.isNumber();
    }

    /** The types to suggest: those that order all of {@code unsupported} correctly. */
    private List<KeyType> ordersOf(List<SampleValue> unsupported) {
        if (unsupported.stream().allMatch(value -> value.text().matches("[0-9]+(st|nd|rd|th)"))) {
            return List.of(KeyTypes.NATURAL);
        }
        return allFit(unsupported, KeyTypes.SIZE) ? List.of(KeyTypes.SIZE) : List.of();
    }
}
