package dev.sortie.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A way to write numbers: a decimal mark, separators between thousands, and a unit. */
public final class Numeral {
    private static final String SIGN = "[A-Z]{0,3}\\p{Sc}";
    private static final String WORD = "[\\p{L}°][\\p{L}°/²³]{0,23}";
    private static final Pattern CURRENCY = Pattern.compile(SIGN);
    private static final Pattern UNIT = Pattern.compile(SIGN + "|%|" + WORD);
    private static final Pattern SHOWN_UNIT =
            Pattern.compile("[-+−]?(" + SIGN + ").*|[^\\p{L}]*[0-9](?:\\h?(" + SIGN + "|%)|\\h(" + WORD + "))");
    private static final int LONGEST_WITH_UNIT = 100;

    private static final byte[] MINUS = "−".getBytes(UTF_8);
    private static final byte[] SPACE = {' '};
    private static final byte[] NO_BREAK_SPACE = "\u00A0".getBytes(UTF_8);
    private static final byte[] NARROW_SPACE = "\u202F".getBytes(UTF_8);
    private static final byte[] APOSTROPHE = "’".getBytes(UTF_8);

    private final char mark;
    private final char separator;
    private final byte[] unit;
    private final boolean currency;
    private final boolean word;

    /** The unit is empty if there is none. A number may always leave it out. */
    public Numeral(boolean decimalComma, String unit) {
        this.mark = decimalComma ? ',' : '.';
        this.separator = decimalComma ? '.' : ',';
        this.unit = unit.getBytes(UTF_8);
        this.currency = isCurrency(unit);
        this.word = !currency && !unit.equals("%");
    }

    public static boolean isUnit(String text) {
        return UNIT.matcher(text).matches();
    }

    public static boolean isCurrency(String unit) {
        return !unit.isEmpty() && CURRENCY.matcher(unit).matches();
    }

    /** What would be the unit if this text were a number; empty if nothing. */
    public static String unitOf(String text) {
        Matcher shown = SHOWN_UNIT.matcher(text);
        if (text.length() > LONGEST_WITH_UNIT || !shown.matches()) {
            return "";
        }
        return shown.group(shown.start(1) >= 0 ? 1 : shown.start(2) >= 0 ? 2 : 3);
    }

    /**
     * Copies a number without its unit and separators, and with a point for its mark. What follows the whole part is
     * not checked.
     *
     * @param plain room for as many bytes as the text has
     * @return the length of the copy, or 0 if the separators are out of place
     */
    public int simplify(byte[] text, int from, int to, byte[] plain) {
        Cursor cursor = new Cursor(text, from, to);
        int length = copySign(cursor, plain);
        if (currency && cursor.skip(unit)) {
            skipSpace(cursor);
            length = length == 0 ? copySign(cursor, plain) : length;
        } else if (unit.length > 0 && cursor.dropLast(unit)) {
            boolean spaced = cursor.dropLast(SPACE) || cursor.dropLast(NO_BREAK_SPACE) || cursor.dropLast(NARROW_SPACE);
            if (word && !spaced) {
                return 0;
            }
        }
        int digits = cursor.digits();
        boolean mayGroup = digits >= 1 && digits <= 3 && cursor.peek() != '0';
        length = copy(cursor, digits, plain, length);
        for (int first = cursor.peek(); mayGroup && cursor.peek() == first && skipSeparator(cursor); ) {
            digits = cursor.digits();
            length = copy(cursor, digits, plain, length);
            boolean lakhs = digits == 2 && first == ',' && cursor.peek() == ',';
            if (digits != 3 && !lakhs) {
                return 0;
            }
        }
        if (cursor.skip(mark)) {
            plain[length++] = '.';
        } else if (cursor.peek() == '.' || cursor.peek() == '-' || cursor.peek() == '+') {
            return 0;
        }
        return copy(cursor, cursor.to - cursor.at, plain, length);
    }

    private static int copySign(Cursor cursor, byte[] plain) {
        boolean negative = cursor.skip('-') || cursor.skip(MINUS);
        if (negative || cursor.skip('+')) {
            plain[0] = (byte) (negative ? '-' : '+');
            return 1;
        }
        return 0;
    }

    private static int copy(Cursor cursor, int count, byte[] plain, int length) {
        System.arraycopy(cursor.text, cursor.at, plain, length, count);
        cursor.at += count;
        return length + count;
    }

    private boolean skipSeparator(Cursor cursor) {
        return cursor.skip(separator) || skipSpace(cursor) || cursor.skip('\'') || cursor.skip(APOSTROPHE);
    }

    private static boolean skipSpace(Cursor cursor) {
        return cursor.skip(' ') || cursor.skip(NO_BREAK_SPACE) || cursor.skip(NARROW_SPACE);
    }
}
