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
public record TimeType(DateParser spelling) implements KeyType {
    public static final TimeType PLAIN = new TimeType(DateParser.PLAIN);

    /** This and the next two are types apart, because among whole dates their values have no right place. */
    public static final KeyType CLOCK = DeclaredType.of(
            "time(clock)",
            "a time of day like 9:05",
            (text, from, to, key) -> put(TimeOfDay.readAlone(text, from, to), key));

    public static final KeyType NO_YEAR = DeclaredType.of(
            "time(no-year)",
            "a time with no year like Apr 2 07:00:00",
            (text, from, to, key) -> put(DateParser.readWithoutYear(text, from, to), key));

    public static final KeyType MONTH = DeclaredType.of(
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
        return DeclaredType.of(
                "time(" + argument + ")",
                "a time of the pattern " + Problem.quote(argument),
                (text, from, to, key) -> put(pattern.read(text, from, to), key));
    }

    /** Each order of a date's parts. Year first needs telling only where years have two digits. */
    public static List<KeyType> readings(int firstYear) {
        return Stream.of(DateParser.Order.DAY_FIRST, DateParser.Order.MONTH_FIRST, DateParser.Order.YEAR_FIRST)
                .filter(order -> firstYear > 0 || order != DateParser.Order.YEAR_FIRST)
                .<KeyType>map(order -> new TimeType(new DateParser(order, firstYear)))
                .toList();
    }

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return InstantEncoder.encodeRfc3339(text, from, to, key) || put(spelling.read(text, from, to), key);
    }

    private static boolean put(@Nullable Timestamp moment, KeyBuffer key) {
        return moment != null && InstantEncoder.put(moment.epochSecond(), moment.leap(), moment.nanos(), key);
    }

    @Override
    public String expectation() {
        return spelling.order() == DateParser.Order.UNKNOWN
                ? "a time that reads in one way only"
                : "a " + spelling.order() + " time" + (spelling.firstYear() == 0 ? " with a year of four digits" : "");
    }

    /** Only a value that some other spelling reads is helped by the choice of one. */
    @Override
    public String expectationOf(String misfit) {
        return spellingsOf(misfit).isEmpty() ? "a time" : expectation();
    }

    /** If some of them keep this type's order, only those: the values before this one were read in it. */
    @Override
    public List<KeyType> spellingsOf(String misfit) {
        List<KeyType> fitting = readingsOf(misfit, spelling.firstYear());
        List<KeyType> all = fitting.isEmpty() ? readingsOf(misfit, FIRST_YEAR) : fitting;
        KeyType sameOrder = new TimeType(new DateParser(spelling.order(), FIRST_YEAR));
        return all.contains(sameOrder) ? List.of(sameOrder) : all;
    }

    private static List<KeyType> readingsOf(String text, int firstYear) {
        return readings(firstYear).stream()
                .filter(reading -> SortKey.fits(reading, text, new KeyBuffer()))
                .toList();
    }

    @Override
    public String toString() {
        return spelling.order() == DateParser.Order.UNKNOWN
                ? "time"
                : "time(" + spelling.order() + (spelling.firstYear() == 0 ? "" : ",from-" + spelling.firstYear()) + ")";
    }
}
