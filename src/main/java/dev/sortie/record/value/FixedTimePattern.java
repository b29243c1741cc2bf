package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of {@link TimePattern}, for patterns of fixed-width numbers such as {@code dd/MM/yyyy HH:mm:ss}. It either
 * gives the result that {@code java.time} would, or returns null so that {@code java.time} decides.
 *
 * @param template what a value looks like, with a 0 for each digit
 * @param starts the offset in a value of each of {@link #FIELDS}, without the trailing ones that the pattern lacks
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FixedTimePattern(byte[] template, int[] starts) {
    private static final List<String> FIELDS = List.of("yyyy", "MM", "dd", "HH", "mm", "ss", "SSS");
    private static final Pattern PIECE = Pattern.compile("([a-zA-Z])\\1*|'T'|[-/.:, _]");
    private static final int NANOS_PER_MILLI = 1_000_000;

    /** Null unless the pattern has the first three or more of {@link #FIELDS}, once each, separated by punctuation or T. */
    static @Nullable FixedTimePattern of(String pattern) {
        List<String> pieces =
                PIECE.matcher(pattern).results().map(MatchResult::group).toList();
        List<String> fields = pieces.stream()
                .filter(piece -> Character.isLetter(piece.charAt(0)))
                .toList();
        if (!String.join("", pieces).equals(pattern)
                || pattern.contains("''")
                || fields.size() < 3
                || fields.size() > FIELDS.size()
                || !fields.containsAll(FIELDS.subList(0, fields.size()))) {
            return null;
        }
        String layout = pattern.replace("'", "");
        return new FixedTimePattern(
                layout.replaceAll("[^-/.:, _T]", "0").getBytes(ISO_8859_1),
                FIELDS.stream().limit(fields.size()).mapToInt(layout::indexOf).toArray());
    }

    @Nullable
    Timestamp read(byte[] text, int from, int to) {
        if (to - from != template.length) {
            return null;
        }
        for (int index = 0; index < template.length; index++) {
            if ((char) (text[from + index] - template[index]) > (template[index] == '0' ? 9 : 0)) {
                return null;
            }
        }
        ByteCursor cursor = new ByteCursor(text, from, to);
        int year = field(cursor, from, 0, 4);
        long day = EpochDays.of(year, field(cursor, from, 1, 2), field(cursor, from, 2, 2));
        int hour = field(cursor, from, 3, 2);
        int minute = field(cursor, from, 4, 2);
        int second = field(cursor, from, 5, 2);
        if (year == 0 || hour > 23 || minute > 59 || second > 59) {
            return null;
        }
        int nanos = field(cursor, from, 6, 3) * NANOS_PER_MILLI;
        return DateParser.atDay(day, new Timestamp(hour * 3600L + minute * 60L + second, false, nanos));
    }

    private int field(ByteCursor cursor, int from, int field, int digits) {
        if (field >= starts.length) {
            return 0;
        }
        cursor.at = from + starts[field];
        return cursor.take(digits);
    }
}
