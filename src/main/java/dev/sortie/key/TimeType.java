package dev.sortie.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.problem.Problem;
import dev.sortie.spelling.DateSpelling;
import dev.sortie.spelling.Moment;
import dev.sortie.spelling.TimeOfDay;
import dev.sortie.spelling.TimePattern;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times by their instant: {@code time}, {@code time(day-first,from-1950)}. One with no offset is in UTC. */
record TimeType(DateSpelling spelling) implements KeyType {
    static final TimeType PLAIN = new TimeType(DateSpelling.PLAIN);

    /** Times with no date. They are a type apart, because among dates they have no right place. */
    static final KeyType CLOCK = DeclaredType.of(
            "time(clock)",
            "a time of day like 9:05",
            (text, from, to, key) -> put(TimeOfDay.readAlone(text, from, to), key));

    private static final int ANY_FIRST_YEAR = 2000;
    private static final Pattern OPTIONS = Pattern.compile("(day|month|year)-first(?:, *from-([1-9][0-9]{3}))?");

    /** Reads the options of a spelling, or else a {@code java.time} pattern. */
    static KeyType parse(String argument) {
        if (argument.equals("clock")) {
            return CLOCK;
        }
        Matcher options = OPTIONS.matcher(argument);
        if (options.matches()) {
            return new TimeType(new DateSpelling(
                    DateSpelling.Order.valueOf(options.group(1).toUpperCase(Locale.ROOT) + "_FIRST"),
                    options.start(2) < 0 ? 0 : Integer.parseInt(options.group(2))));
        }
        TimePattern pattern = new TimePattern(argument);
        return DeclaredType.of(
                "time(" + argument + ")",
                "a time of the pattern " + Problem.quote(argument),
                (text, from, to, key) -> put(pattern.read(text, from, to), key));
    }

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return Instants.encodeRfc3339(text, from, to, key) || put(spelling.read(text, from, to), key);
    }

    private static boolean put(@Nullable Moment moment, KeyBuffer key) {
        return moment != null && Instants.put(moment.epochSecond(), moment.leap(), moment.nanos(), key);
    }

    @Override
    public String expectation() {
        return spelling.order() == DateSpelling.Order.UNKNOWN
                ? "a time that reads in one way only (choose with :time(day-first), :time(month-first) or a pattern)"
                : "a " + spelling.order() + " time" + (spelling.firstYear() == 0 ? " with a year of four digits" : "");
    }

    /** Only a value that some other spelling reads is helped by the choice of one. */
    @Override
    public String expectationOf(String misfit) {
        byte[] text = misfit.getBytes(UTF_8);
        boolean readable = Stream.of(DateSpelling.Order.values())
                .anyMatch(order -> new DateSpelling(order, ANY_FIRST_YEAR).read(text, 0, text.length) != null);
        return readable ? expectation() : "a time";
    }

    @Override
    public String toString() {
        return spelling.order() == DateSpelling.Order.UNKNOWN
                ? "time"
                : "time(" + spelling.order() + (spelling.firstYear() == 0 ? "" : ",from-" + spelling.firstYear()) + ")";
    }
}
