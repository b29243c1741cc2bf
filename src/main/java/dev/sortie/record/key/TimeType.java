package dev.sortie.record.key;

import dev.sortie.record.value.DateParser;
import dev.sortie.record.value.MonthNames;
import dev.sortie.record.value.TimeOfDay;
import dev.sortie.record.value.TimePattern;
import dev.sortie.record.value.Timestamp;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times by their instant: {@code time}, {@code time(day-first,from-1950)}. One with no offset is in UTC. */
public record TimeType(DateParser parser) implements KeyType {
    public static final TimeType PLAIN = new TimeType(DateParser.PLAIN);

    /** This and the next two are types apart, because among whole dates their values have no right place. */
    public static final KeyType CLOCK = DelegatingType.of(
            "time(clock)",
            "a time of day like 9:05",
            (text, from, to, key) -> put(TimeOfDay.readAlone(text, from, to), key));

    public static final KeyType NO_YEAR = DelegatingType.of(
            "time(no-year)",
            "a time with no year like Apr 2 07:00:00",
            (text, from, to, key) -> put(DateParser.readWithoutYear(text, from, to), key));

    public static final KeyType MONTH = DelegatingType.of(
            "time(month)",
            "the name of a month",
            (text, from, to, key) -> put(MonthNames.readAlone(text, from, to), key));

    /** The first year that is offered for years of two digits. */
    public static final int FIRST_YEAR = 1950;

    private static final Pattern OPTIONS = Pattern.compile("(day|month|year)-first(?:, *from-([1-9][0-9]{3}))?");

    /** Reads the options of a spelling, or else a {@code java.time} pattern. */
    public static KeyType parse(String argument) {
        for (KeyType partial : List.of(CLOCK, NO_YEAR, MONTH)) {
            if (partial.toString().equals("time(" + argument + ")")) {
                return partial;
            }
        }
        Matcher options = OPTIONS.matcher(argument);
        if (options.matches()) {
            return new TimeType(new DateParser(
                    DateParser.Order.valueOf(options.group(1).toUpperCase(Locale.ROOT) + "_FIRST"),
                    options.start(2) < 0 ? 0 : Integer.parseInt(options.group(2))));
        }
        TimePattern pattern = new TimePattern(argument);
        return DelegatingType.of(
                "time(" + argument + ")",
                "a time of the pattern " + Problem.quote(argument),
                (text, from, to, key) -> put(pattern.read(text, from, to), key));
    }

    /** Each order of a date's parts. Year first needs telling only where years have two digits. */
    public static List<KeyType> candidates(int firstYear) {
        return Stream.of(DateParser.Order.DAY_FIRST, DateParser.Order.MONTH_FIRST, DateParser.Order.YEAR_FIRST)
                .filter(order -> firstYear > 0 || order != DateParser.Order.YEAR_FIRST)
                .<KeyType>map(order -> new TimeType(new DateParser(order, firstYear)))
                .toList();
    }

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return InstantEncoder.encodeRfc3339(text, from, to, key) || put(parser.read(text, from, to), key);
    }

    private static boolean put(@Nullable Timestamp timestamp, KeyBuffer key) {
        return timestamp != null
                && InstantEncoder.put(timestamp.epochSecond(), timestamp.leap(), timestamp.nanos(), key);
    }

    @Override
    public String expectation() {
        return parser.order() == DateParser.Order.UNKNOWN
                ? "a time that reads in one way only"
                : "a " + parser.order() + " time" + (parser.firstYear() == 0 ? " with a year of four digits" : "");
    }

    /** Only a value that some other spelling reads is helped by the choice of one. */
    @Override
    public String expectationOf(String invalid) {
        return formatsAccepting(invalid).isEmpty() ? "a time" : expectation();
    }

    /** If some of them keep this type's order, only those: the values before this one were read in it. */
    @Override
    public List<KeyType> formatsAccepting(String invalid) {
        List<KeyType> countAccepted = candidatesAccepting(invalid, parser.firstYear());
        List<KeyType> all = countAccepted.isEmpty() ? candidatesAccepting(invalid, FIRST_YEAR) : countAccepted;
        KeyType sameOrder = new TimeType(new DateParser(parser.order(), FIRST_YEAR));
        return all.contains(sameOrder) ? List.of(sameOrder) : all;
    }

    private static List<KeyType> candidatesAccepting(String text, int firstYear) {
        return candidates(firstYear).stream()
                .filter(reading -> SortKey.fits(reading, text, new KeyBuffer()))
                .toList();
    }

    @Override
    public String toString() {
        return parser.order() == DateParser.Order.UNKNOWN
                ? "time"
                : "time(" + parser.order() + (parser.firstYear() == 0 ? "" : ",from-" + parser.firstYear()) + ")";
    }
}
