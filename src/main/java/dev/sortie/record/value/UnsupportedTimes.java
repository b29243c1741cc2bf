package dev.sortie.record.value;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises times in unsupported formats, and proposes {@code java.time} patterns for them. A value is reduced to
 * its shape, with a letter for each part and none for separators: {@code 10:00 18/01/2024} is {@code TnnY}.
 *
 * <pre>
 * Y year     n number up to 31   M English month   m other month   E weekday   Q quarter
 * T time     Z zone or offset    w other word      x other number
 * </pre>
 */
public final class UnsupportedTimes {
    private static final String DATE = "(Ynn|nn[Yn]?|[Mm]n[Yn]?|n[Mm][Yn]?|Y[Mm]n|nw?Y|wnY)";
    private static final Pattern SHAPES = Pattern.compile(String.join(
            "|",
            "[Ewm]?" + DATE + "TZ{0,2}",
            "(nnY|n[Mm]Y|[Mm]nY)n[nx]{1,2}",
            "TZ{0,2}(E?" + DATE + ")?",
            "[Ewm]?([Mmw]n|n[Mmw])TZ{0,2}YZ?",
            "[Ewm]?(n[Mm]Y|[Mm]nY)|E(nnY|Ynn)",
            "E?(Mn|nM)|Y[Mm]n?|[Mm]Y|Q[Yn]"));

    /** Dates that only their separators distinguish from titles and ids: {@code 3 marca 2024}, {@code 2024年1月}. */
    private static final Pattern WITH_UNKNOWN_WORDS = Pattern.compile(
            "(\\p{L}+[.,]* )?[0-3]?\\d(\\.? \\p{L}[\\p{L}\\p{M}]{2,11}\\.?,? |-\\p{Lu}?\\p{Ll}{2,4}-)(19|20)\\d\\d( ?\\p{L}\\.)?"
                    + "|(\\d{4}[年년] ?)?\\d\\d?[月월]( ?\\d\\d?[日일].{0,16})?");

    /** A quarter, or a day and a month: {@code 1Q24}, {@code 31.12.}, {@code 2/14}, but not the fraction {@code 3/4}. */
    private static final Pattern SHORT =
            Pattern.compile("[1-4]Q(19|20)?\\d\\d|[0-3]\\d\\.(0[1-9]|1[0-2])\\.|(?=.{4})(MONTH/DAY|DAY/MONTH)"
                    .replace("MONTH", "(0?[1-9]|1[0-2])")
                    .replace("DAY", "(0?[1-9]|[12]\\d|3[01])"));

    /** Times that sort correctly as text: fixed width, largest unit first, one zone, as in {@code 2024-01-31 10:00:00:}. */
    private static final Pattern IN_ORDER_AS_TEXT =
            Pattern.compile("\\p{Punct}*(\\d{4}[-/._]\\d\\d[-/._]\\d\\d\\D{1,4})?\\d\\d:\\d\\d[\\d:.,]*Z?\\p{Punct}*");

    private static final Pattern PART = Pattern.compile(
            "(?<time>(?:2[0-3]|[01]?\\d)(?<mark>[:h])[0-5]\\d(?<seconds>:[0-5]\\d(?<fraction>[.,:]\\d{1,9})?)?(?!\\d)"
                    + "(?<half> ?[AaPp][Mm]\\b)?(?<offset> ?(?:\\+\\d\\d:?\\d\\d|-\\d{4}|(?<=:\\d\\d:\\d\\d| )-\\d\\d:\\d\\d))?)"
                    + "|(?<quarter>Q[1-4](?!\\d))|(?<number>\\d+)|(?<region>[A-Z][a-z]+(?:/[A-Z][A-Za-z_]+){1,2})"
                    + "|(?<word>[\\p{L}\\p{M}]+)|(?s:.)");

    private static final Set<String> FILLERS =
            Set.of("t", "at", "on", "of", "de", "um", "à", "uhr", "st", "nd", "rd", "th", "年", "月", "日", "년", "월", "일");

    /** Markers in {@link #pattern} for a field that one value leaves open: day, month or year; short or long month name. */
    private static final String NUMBER = "\1";

    private static final String MONTH = "\2";
    private static final int MAX_LENGTH = 80;
    private static final int LAST_DAY = 31;

    private final StringBuilder shape = new StringBuilder();
    private final StringBuilder pattern = new StringBuilder();

    private UnsupportedTimes(String text) {
        for (Matcher part = PART.matcher(text); part.find(); ) {
            if (part.group("time") != null) {
                addTime(part);
            } else if (part.group("quarter") != null) {
                add("Q", "QQQ");
            } else if (part.group("number") != null) {
                addNumber(part.group());
            } else if (part.group("region") != null) {
                add("Z", "VV");
            } else if (part.group("word") != null) {
                addWord(part.group());
            } else {
                add("", literal(part.group()));
            }
        }
    }

    /** Whether {@code text} is probably a time, in any format, that would be out of order if sorted as text. */
    public static boolean matches(String text) {
        if (text.length() > MAX_LENGTH
                || text.startsWith("{")
                || IN_ORDER_AS_TEXT.matcher(text).matches()) {
            return false;
        }
        CharSequence shape = new UnsupportedTimes(text).shape;
        return SHAPES.matcher(shape).matches()
                || SHORT.matcher(text).matches()
                || WITH_UNKNOWN_WORDS.matcher(text).matches()
                || ("nm".contentEquals(shape) && text.contains(". "));
    }

    /** Candidate patterns for {@code text}: one list per order of day and month, simplest first. Some may be invalid. */
    public static List<List<String>> patternsFor(String text) {
        UnsupportedTimes value = new UnsupportedTimes(text);
        String shape = value.shape.toString();
        if (shape.matches(".*[mwx].*") || !matches(text)) {
            return List.of();
        }
        List<String> orders;
        if (shape.contains("Q")) {
            orders = List.of("yy");
        } else if (shape.contains("M")) {
            orders = shape.matches("Mn|nM") ? List.of("d", "yy") : List.of("d yy");
        } else {
            boolean yearFirst = shape.matches("[^n]*Y.*") || text.matches(".*[月월].*");
            orders = yearFirst ? List.of("M d") : List.of("d M yy", "M d yy");
        }
        return orders.stream().map(value::patterns).toList();
    }

    /** The patterns in which the space-separated {@code fields}, such as "d M yy", replace the {@link #NUMBER} markers. */
    private List<String> patterns(String fields) {
        String numbered = pattern.toString();
        for (String field : fields.split(" ", -1)) {
            numbered = numbered.replaceFirst(NUMBER, field);
        }
        String whole = numbered;
        return Stream.of("MMM", "MMMM", "[MMMM][MMM]")
                .map(month -> whole.replace(MONTH, month))
                .distinct()
                .toList();
    }

    private void add(String letter, String piece) {
        shape.append(letter);
        int last = pattern.length() - 1;
        if (piece.startsWith("'") && !piece.equals("''") && last > 0 && pattern.charAt(last) == '\'') {
            // Two quotes in a row would stand for a quote.
            pattern.deleteCharAt(last).append(piece, 1, piece.length());
        } else {
            pattern.append(piece);
        }
    }

    private void addTime(Matcher time) {
        String fraction = time.group("fraction");
        String half = time.group("half");
        String offset = time.group("offset");
        add("T", (half == null ? "H" : "h") + literal(time.group("mark")) + "mm");
        add("", time.group("seconds") == null ? "" : ":ss");
        add("", fraction == null ? "" : fraction.replaceAll("\\d", "S"));
        add("", half == null ? "" : half.replaceAll("\\S+", "a"));
        if (offset != null) {
            add("Z", offset.replaceAll("\\S+", offset.contains(":") ? "XXX" : "XX"));
        }
    }

    private void addNumber(String digits) {
        if (digits.matches("(1[6-9]|2[01])\\d\\d")) {
            add("Y", "yyyy");
        } else {
            boolean mayBeYear = shape.toString().matches(".*(Q|[Mm]n|n[Mmn])");
            add(digits.length() <= 2 && (mayBeYear || Integer.parseInt(digits) <= LAST_DAY) ? "n" : "x", NUMBER);
        }
    }

    private void addWord(String word) {
        ByteCursor weekday = ByteCursor.of(word);
        if (shape.indexOf("T") >= 0 && Zones.isLikeOne(word)) {
            add("Z", Zones.offsetOf(word) == null ? literal(word) : "z");
        } else if (MonthNames.isName(word)) {
            add(MonthNames.isEnglish(word) ? "M" : "m", MONTH);
        } else if (weekday.skipName(DateParser.WEEKDAYS) > 0 && weekday.atEnd()) {
            add("E", word.length() == EnglishNames.MIN_LENGTH ? "EEE" : "EEEE");
        } else if (word.matches("st|nd|rd|th")) {
            add("", "['st']['nd']['rd']['th']");
        } else {
            add(!shape.isEmpty() && FILLERS.contains(word.toLowerCase(Locale.ROOT)) ? "" : "w", literal(word));
        }
    }

    private static String literal(String text) {
        return text.equals("'") ? "''" : text.matches("[-/.,: _]|[年月日년월일]") ? text : "'" + text + "'";
    }
}
