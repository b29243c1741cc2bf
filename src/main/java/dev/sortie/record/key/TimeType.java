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

/** Orders times by instant: {@code time}, {@code time(day-first,from-1950)}. A time without an offset is in UTC. */
public record TimeType(DateParser parser) implements KeyType {
    public static final TimeType PLAIN = new TimeType(DateParser.PLAIN);

    /** CLOCK, NO_YEAR and MONTH are separate types, because their values cannot be ordered among full dates. */
    public static final KeyType CLOCK = parsedBy("clock", "a time of day like 9:05", TimeOfDay::readAlone);

    public static final KeyType NO_YEAR =
            parsedBy("no-year", "a time with no year like Apr 2 07:00:00", DateParser::readWithoutYear);
    public static final KeyType MONTH = parsedBy("month", "the name of a month", MonthNames::readAlone);

    /** The start of the 100-year range that error messages suggest for two-digit years. */
    public static final int FIRST_YEAR = 1950;

    private static final Pattern OPTIONS = Pattern.compile("(day|month|year)-first(?:, *from-([1-9][0-9]{3}))?");

    /** Parses the argument of {@code time(...)}: a named format, a date order, or else a {@code java.time} pattern. */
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
        return parsedBy(argument, "a time of the pattern " + Problem.quote(argument), new TimePattern(argument)::read);
    }

    /** Whether the values of {@code type} are points in time, with a year. */
    public static boolean isInstant(KeyType type) {
        return type.toString().startsWith("time")
                && !List.of(CLOCK, NO_YEAR, MONTH).contains(type);
    }

    private interface Parser {
        @Nullable
        Timestamp read(byte[] text, int from, int to);
    }

    private static KeyType parsedBy(String argument, String expectation, Parser parser) {
        return DelegatingType.of(
                "time(" + argument + ")", expectation, (text, from, to, key) -> put(parser.read(text, from, to), key));
    }

    /** One type per date order. Year-first is included only with two-digit years, since four digits identify the year. */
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

    /** Mentions the date order only if another order would accept the value. */
    @Override
    public String expectationOf(String invalid) {
        return formatsAccepting(invalid).isEmpty() ? "a time" : expectation();
    }

    /** Prefers a format with this type's date order, since the earlier values were parsed in that order. */
    @Override
    public List<KeyType> formatsAccepting(String invalid) {
        List<KeyType> accepting = candidatesAccepting(invalid, parser.firstYear());
        List<KeyType> all = accepting.isEmpty() ? candidatesAccepting(invalid, FIRST_YEAR) : accepting;
        KeyType sameOrder = new TimeType(new DateParser(parser.order(), FIRST_YEAR));
        return all.contains(sameOrder) ? List.of(sameOrder) : all;
    }

    private static List<KeyType> candidatesAccepting(String text, int firstYear) {
        return candidates(firstYear).stream().filter(type -> type.accepts(text)).toList();
    }

    @Override
    public String toString() {
        return parser.order() == DateParser.Order.UNKNOWN
                ? "time"
                : "time(" + parser.order() + (parser.firstYear() == 0 ? "" : ",from-" + parser.firstYear()) + ")";
    }
}
