package dev.sortie.record.key;

import dev.sortie.record.value.NumberSyntax;
import dev.sortie.runtime.error.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Orders numbers by exact decimal value. Each instance is one format: {@code number}, {@code number(decimal-comma,€)}. */
public final class NumberType implements KeyType {
    public static final NumberType PLAIN = new NumberType(Mark.POINT, "");

    private static final Pattern LONG_EXPONENT =
            Pattern.compile("[0-9.][eE][-+]?[0-9]{" + (DecimalEncoder.MAX_EXPONENT_DIGITS + 1) + "}");

    /** The decimal mark. */
    public enum Mark {
        POINT("", "a number"),
        COMMA("decimal-comma", "a number with a decimal comma"),
        /** Either of the two, as long as the number can be read in only one way. */
        EITHER("either-mark", "a number that reads in one way only");

        private final String option;
        private final String expectation;

        Mark(String option, String expectation) {
            this.option = option;
            this.expectation = expectation;
        }
    }

    private final Mark mark;
    private final String unit;
    private final NumberSyntax withPoint;
    private final NumberSyntax withComma;

    /** {@code unit} is empty if there is none. */
    public NumberType(Mark mark, String unit) {
        this.mark = mark;
        this.unit = unit;
        this.withPoint = new NumberSyntax(false, unit);
        this.withComma = new NumberSyntax(true, unit);
    }

    /** Parses the argument of {@code number(...)}: a mark, a unit, or {@code mark,unit}. Returns null for anything else. */
    static @Nullable NumberType parse(String argument) {
        String[] options = argument.strip().split(" *, *", 2);
        for (Mark mark : List.of(Mark.COMMA, Mark.EITHER)) {
            if (options[0].equals(mark.option) && (options.length == 1 || NumberSyntax.isUnit(options[1]))) {
                return new NumberType(mark, options.length == 1 ? "" : options[1]);
            }
        }
        return NumberSyntax.isUnit(argument.strip()) ? new NumberType(Mark.POINT, argument.strip()) : null;
    }

    public Mark mark() {
        return mark;
    }

    public String unit() {
        return unit;
    }

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        boolean plain = mark == Mark.POINT || DecimalEncoder.skipDigits(text, from, to) == to;
        return (plain && DecimalEncoder.encode(text, from, to, key)) || encodeFormatted(text, from, to, key);
    }

    private boolean encodeFormatted(byte[] text, int from, int to, KeyBuffer key) {
        if (mark != Mark.EITHER) {
            return encodeAs(mark == Mark.POINT ? withPoint : withComma, text, from, to, key);
        }
        int start = key.length();
        if (!encodeAs(withPoint, text, from, to, key)) {
            return encodeAs(withComma, text, from, to, key);
        }
        int end = key.length();
        boolean clear = !encodeAs(withComma, text, from, to, key)
                || Arrays.equals(key.bytes(), start, end, key.bytes(), end, key.length());
        key.truncate(end);
        return clear;
    }

    private static boolean encodeAs(NumberSyntax syntax, byte[] text, int from, int to, KeyBuffer key) {
        byte[] plain = new byte[to - from + Long.BYTES]; // Padding lets DecimalEncoder read whole words.
        int start = key.length();
        boolean fits = DecimalEncoder.encode(plain, 0, syntax.simplify(text, from, to, plain), key);
        key.truncate(fits ? key.length() : start);
        return fits;
    }

    @Override
    public String expectation() {
        return mark.expectation + (unit.isEmpty() ? "" : " in " + Problem.quote(unit));
    }

    @Override
    public String expectationOf(String invalid) {
        String limit = " with an exponent of at most " + DecimalEncoder.MAX_EXPONENT_DIGITS + " digits";
        return expectation() + (LONG_EXPONENT.matcher(invalid).find() ? limit : "");
    }

    /** Tries each decimal mark, with the value's own unit. One joined letter, as in {@code 12A}, is a code and not a unit. */
    @Override
    public List<KeyType> formatsAccepting(String invalid) {
        String shown = unit.isEmpty() ? NumberSyntax.unitOf(invalid) : unit;
        if (unit.isEmpty() && shown.length() == 1 && NumberSyntax.endsInJoinedWord(invalid, shown)) {
            return List.of();
        }
        KeyType sameMark = new NumberType(mark, shown);
        return sameMark.accepts(invalid)
                ? List.of(sameMark)
                : Stream.of(Mark.POINT, Mark.COMMA)
                        .<KeyType>map(each -> new NumberType(each, shown))
                        .filter(other -> other.accepts(invalid))
                        .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NumberType that && mark == that.mark && unit.equals(that.unit);
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        String options = mark.option + (mark == Mark.POINT || unit.isEmpty() ? "" : ",") + unit;
        return options.isEmpty() ? "number" : "number(" + options + ")";
    }
}
