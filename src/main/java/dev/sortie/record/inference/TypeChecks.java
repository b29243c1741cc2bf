package dev.sortie.record.inference;

import dev.sortie.record.key.DeclaredType;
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
 * @param votes how many values have a say, these included
 */
record TypeChecks(KeySpec spec, List<SampleValue> values, int votes) {
    /** ZIP+4, and phone numbers in groups. */
    private static final Pattern GROUPED_DIGITS = Pattern.compile(
            "\\+?\\d{5,}|\\d{5}-\\d{3,4}|(?=(\\D{0,2}\\d){7})(?!\\d{4}-\\d\\d-\\d\\d$)[+(]{0,2}\\d{1,5}([-() ]{1,2}\\d{1,10}){1,5}");

    private static final Pattern ID = Pattern.compile("[0-9A-Za-z]{5,}");

    /** Three parts that are no date, and not padded as a mistyped date would be. */
    private static final Pattern VERSION = Pattern.compile("\\d{1,2}\\.\\d+\\.\\d|0\\.\\d+\\.\\d+|\\d+\\.0\\.\\d+");

    /** A size among other sizes, but by itself as likely a seat or a flat. */
    private static final Pattern BYTES = Pattern.compile("\\d+ ?B");

    /** Ordinary text is passed after about so many values, since a majority would show among them. */
    private static final int GLANCE = 24;

    /** Whether only some values are such numbers, and all are postal codes, phone numbers, IP addresses or ids of one length. */
    boolean areCodes(KeyType number) {
        if (values.stream().allMatch(sample -> sample.fits(number))) {
            return false;
        }
        return allMatch(GROUPED_DIGITS)
                || values.stream().allMatch(sample -> sample.fits(DeclaredType.IP))
                || (allMatch(ID)
                        && values.stream()
                                        .map(sample -> sample.text.length())
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** Whether what reads as dates with two-digit years, like {@code 1.2.10}, stands among versions. */
    boolean areVersions() {
        return values.stream().anyMatch(sample -> VERSION.matcher(sample.text).matches())
                && values.stream()
                        .allMatch(sample -> sample.fits(DeclaredType.SEMVER) && !sample.fitsAny(TimeType.readings(0)));
    }

    private boolean allMatch(Pattern pattern) {
        return values.stream().allMatch(sample -> pattern.matcher(sample.text).matches());
    }

    /**
     * Refuses the key if most values are times of which some are not read.
     *
     * @param standardTimes how many more values are times of RFC 3339
     */
    void refuseTimes(int standardTimes) {
        List<KeyType> known = new ArrayList<>(TimeType.readings(TimeType.FIRST_YEAR));
        known.add(TimeType.NO_YEAR);
        known.add(TimeType.CLOCK);
        List<SampleValue> unread = unreadOfMajority(standardTimes, sample -> sample.fitsAny(known), sample -> {
            SampleValue ascii = sample.inAscii();
            return ascii.fitsAny(known) || UnsupportedTimes.matches(ascii.text);
        });
        if (!unread.isEmpty()) {
            String example = unread.getFirst().text;
            throw KeyErrors.unreadTime(spec, example, patternsFor(example));
        }
    }

    /** The values that are not read but look alike, if they are a majority with those that are read and so many more. */
    private List<SampleValue> unreadOfMajority(
            int more, Predicate<SampleValue> isRead, Predicate<SampleValue> looksAlike) {
        // Odd, so that it does not fall in step with rows that alternate.
        int stride = values.size() / GLANCE | 1;
        boolean worthCounting = more > 0
                || IntStream.iterate(0, index -> index < values.size(), index -> index + stride)
                        .mapToObj(values::get)
                        .anyMatch(isRead.or(looksAlike));
        if (!worthCounting) {
            return List.of();
        }
        List<SampleValue> notRead = values.stream().filter(isRead.negate()).toList();
        List<SampleValue> unread = notRead.stream().filter(looksAlike).toList();
        return (more + values.size() - notRead.size() + unread.size()) * 2 > votes ? unread : List.of();
    }

    /** The patterns that read the most values, if that is more than half: one for each order of day and month. */
    private List<KeyType> patternsFor(String example) {
        List<KeyType> best = UnsupportedTimes.patternsFor(example).stream()
                .flatMap(patterns ->
                        patterns.stream()
                                .flatMap(TypeChecks::typeOf)
                                .max(Comparator.comparingLong(this::fitting))
                                .stream())
                .distinct()
                .toList();
        long most = best.stream().mapToLong(this::fitting).max().orElse(0);
        return best.stream()
                .filter(type -> most * 2 > votes && fitting(type) == most)
                .toList();
    }

    private static Stream<KeyType> typeOf(String pattern) {
        try {
            return Stream.of(TimeType.parse(pattern));
        } catch (ProblemException noPattern) {
            return Stream.empty();
        }
    }

    private long fitting(KeyType type) {
        return values.stream().filter(sample -> sample.fits(type)).count();
    }

    /**
     * Refuses the key if most values are numbers of which some are not read.
     *
     * @param jsonNumbers how many more values are JSON's own numbers
     */
    void refuseNumbers(int jsonNumbers) {
        List<SampleValue> unread = unreadOfMajority(
                jsonNumbers,
                sample -> sample.fits(NumberType.PLAIN)
                        || BYTES.matcher(sample.text).matches(),
                sample -> UnsupportedNumbers.matches(sample.text) || hasOtherDigits(sample));
        if (!unread.isEmpty()) {
            throw KeyErrors.unreadNumber(spec, unread.getFirst().text, ordersOf(unread));
        }
    }

    private static boolean hasOtherDigits(SampleValue sample) {
        SampleValue ascii = sample.inAscii();
        return !ascii.text.equals(sample.text) && ascii.isNumber() && !sample.isNumber();
    }

    /** The declared types that put such numbers in order. */
    private List<KeyType> ordersOf(List<SampleValue> unread) {
        if (unread.stream().allMatch(sample -> sample.text.matches("[0-9]+(st|nd|rd|th)"))) {
            return List.of(DeclaredType.NATURAL);
        }
        return unread.stream().allMatch(sample -> sample.fits(DeclaredType.SIZE))
                ? List.of(DeclaredType.SIZE)
                : List.of();
    }
}
