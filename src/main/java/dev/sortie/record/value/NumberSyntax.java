package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Currency;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A number format: the decimal mark, the thousands separators and an optional unit. */
public final class NumberSyntax {
    private static final String SIGN = "[A-Z]{0,3}\\p{Sc}";
    private static final String WORD = "[\\p{L}°][\\p{L}°/²³]{0,23}\\.?";
    private static final Pattern CURRENCY = Pattern.compile(SIGN);
    private static final Pattern UNIT = Pattern.compile(SIGN + "|%|" + WORD);
    private static final Pattern SHOWN_UNIT = Pattern.compile(
            "[-+−–(]?(" + SIGN + "|[A-Z]{3}(?=\\h)).*|[^\\p{L}]*[0-9][-)]?\\h?(" + SIGN + "|%|" + WORD + ")\\)?");
    private static final Set<String> CURRENCY_CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
    private static final int MAX_LENGTH_WITH_UNIT = 100;

    private static final byte[] MINUS = "−".getBytes(UTF_8);
    private static final byte[] EN_DASH = "–".getBytes(UTF_8);
    private static final byte[] HYPHEN = {'-'};
    private static final byte[] SPACE = {' '};
    private static final byte[] NO_BREAK_SPACE = "\u00A0".getBytes(UTF_8);
    private static final byte[] NARROW_SPACE = "\u202F".getBytes(UTF_8);
    private static final byte[] APOSTROPHE = "’".getBytes(UTF_8);

    /** Excel writes CSV in Windows-1252, where these signs, the no-break space, the dash and the apostrophe are one byte. */
    private static final Map<String, Character> ONE_BYTE_SIGNS = Map.of("€", '\u0080', "£", '\u00A3', "¥", '\u00A5');

    private static final char ONE_BYTE_SPACE = '\u00A0';
    private static final byte[] LAST_ONE_BYTE_SPACE = {(byte) ONE_BYTE_SPACE};
    private static final char ONE_BYTE_EN_DASH = '\u0096';
    private static final char ONE_BYTE_APOSTROPHE = '\u0092';

    private final char mark;
    private final char separator;
    private final byte[] unit;
    private final byte[] oneByteUnit;
    private final boolean currency;

    /** {@code unit} is empty if there is none. A number may always omit it. */
    public NumberSyntax(boolean decimalComma, String unit) {
        this.mark = decimalComma ? ',' : '.';
        this.separator = decimalComma ? '.' : ',';
        this.unit = unit.getBytes(UTF_8);
        Character sign = ONE_BYTE_SIGNS.get(unit);
        this.oneByteUnit = sign == null ? this.unit : new byte[] {(byte) sign.charValue()};
        this.currency = isCurrency(unit);
    }

    public static boolean isUnit(String text) {
        return UNIT.matcher(text).matches();
    }

    public static boolean isCurrency(String unit) {
        return !unit.isEmpty()
                && (CURRENCY_CODES.contains(unit) || CURRENCY.matcher(unit).matches());
    }

    /** The unit that {@code text} has if it is a number, such as {@code €} or {@code kg}; empty if none. */
    public static String unitOf(String text) {
        Matcher shown = SHOWN_UNIT.matcher(text);
        boolean hasUnit = text.length() <= MAX_LENGTH_WITH_UNIT && shown.matches();
        return hasUnit ? shown.group(shown.start(1) >= 0 ? 1 : 2) : "";
    }

    /** Like {@link #unitOf}, for the currency signs of Windows-1252. */
    public static String oneByteUnitOf(byte[] text) {
        return ONE_BYTE_SIGNS.entrySet().stream()
                .filter(sign -> new ByteCursor(text, 0, text.length).contains(sign.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .orElse("");
    }

    /** Whether {@code unit} is a word that directly follows the last digit, as in {@code 5kg} or {@code 12B}. */
    public static boolean endsInJoinedWord(String text, String unit) {
        int before = text.length() - unit.length() - 1;
        return !unit.isEmpty()
                && !unit.equals("%")
                && !CURRENCY.matcher(unit).matches()
                && text.endsWith(unit)
                && before >= 0
                && Character.isDigit(text.charAt(before));
    }

    /**
     * Rewrites a number in plain form: {@code (1.234,50 €)} becomes {@code -1234.50}. The unit and separators are dropped,
     * and an accounting minus (brackets, or a trailing minus) moves to the front. The fraction is copied unchecked.
     *
     * @param plain receives the result; at least {@code to - from} bytes long
     * @return the length of the result, or 0 if a separator is misplaced
     */
    public int simplify(byte[] text, int from, int to, byte[] plain) {
        ByteCursor cursor = new ByteCursor(text, from, to);
        int length = copySign(cursor, plain);
        if (currency && (cursor.skip(unit) || cursor.skip(oneByteUnit))) {
            skipSpace(cursor);
            length = length == 0 ? copySign(cursor, plain) : length;
        } else if (unit.length > 0 && (cursor.dropLast(unit) || cursor.dropLast(oneByteUnit))) {
            boolean _ = cursor.dropLast(SPACE)
                    || cursor.dropLast(NO_BREAK_SPACE)
                    || cursor.dropLast(NARROW_SPACE)
                    || cursor.dropLast(LAST_ONE_BYTE_SPACE);
            length = length == 0 ? copySign(cursor, plain) : length;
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

    /** An accounting minus needs a currency, point or comma: {@code (2019)} and {@code 65-} are not negative numbers. */
    private boolean skipAccountingMinus(ByteCursor cursor) {
        boolean marked = cursor.peek() == '(' || (!cursor.atEnd() && cursor.text[cursor.to - 1] == '-');
        return marked
                && (currency || cursor.contains('.') || cursor.contains(','))
                && (cursor.unwrap('(', ')') || cursor.dropLast(HYPHEN));
    }

    private int copySign(ByteCursor cursor, byte[] plain) {
        boolean negative = cursor.skip('-')
                || cursor.skip(MINUS)
                || cursor.skip(EN_DASH)
                || cursor.skip(ONE_BYTE_EN_DASH)
                || skipAccountingMinus(cursor);
        if (negative || cursor.skip('+')) {
            plain[0] = (byte) (negative ? '-' : '+');
            return 1;
        }
        return 0;
    }

    private static int copy(ByteCursor cursor, int count, byte[] plain, int length) {
        System.arraycopy(cursor.text, cursor.at, plain, length, count);
        cursor.at += count;
        return length + count;
    }

    private boolean skipSeparator(ByteCursor cursor) {
        return cursor.skip(separator)
                || skipSpace(cursor)
                || cursor.skip('\'')
                || cursor.skip(APOSTROPHE)
                || cursor.skip(ONE_BYTE_APOSTROPHE);
    }

    private static boolean skipSpace(ByteCursor cursor) {
        return cursor.skip(' ')
                || cursor.skip(NO_BREAK_SPACE)
                || cursor.skip(NARROW_SPACE)
                || cursor.skip(ONE_BYTE_SPACE);
    }
}
