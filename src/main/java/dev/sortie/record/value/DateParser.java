package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates of two or three parts, with an optional weekday before and time of day after. A four-digit year or a month
 * name identifies itself; an ambiguous date such as {@code 01/02/2024} is parsed only if {@code order} is known.
 *
 * @param firstYear two-digit years mean {@code firstYear} to {@code firstYear + 99}; 0 rejects them
 */
public record DateParser(Order order, int firstYear) {
    /** Which part comes first in an ambiguous date. */
    public enum Order {
        UNKNOWN,
        DAY_FIRST,
        MONTH_FIRST,
        YEAR_FIRST;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public static final DateParser PLAIN = new DateParser(Order.UNKNOWN, 0);

    private static final Pattern DOT_NET = Pattern.compile("/Date\\((-?[0-9]{1,15})(?:[-+][0-9]{4})?\\)/");

    static final EnglishNames WEEKDAYS = new EnglishNames(DayOfWeek.values());
    private static final List<String> ORDINAL_SUFFIXES = List.of("th", "st", "nd", "rd");
    private static final int SECONDS_PER_DAY = 86_400;
    static final Timestamp MIDNIGHT = new Timestamp(0, false, 0);

    /** One part of a date: a number with its count of digits, or a month name, for which {@code digits} is 0. */
    private record Part(int value, int digits) {
        static final Part FIRST_DAY = new Part(1, 1);

        boolean isName() {
            return digits == 0;
        }

        boolean isFullYear() {
            return digits == 4;
        }
    }

    /** Parses syslog's {@code Apr  2 07:00:00}, or {@code 2 Apr 07:00}. All such values are given the same year. */
    public static @Nullable Timestamp readWithoutYear(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to).withoutBrackets();
        skipWeekday(cursor);
        Part first = part(cursor);
        separator(cursor);
        Part second = part(cursor);
        if (first == null || second == null || first.isName() == second.isName() || separator(cursor) == 0) {
            return null;
        }
        Part month = first.isName() ? first : second;
        Part day = first.isName() ? second : first;
        Timestamp time = TimeOfDay.read(cursor);
        return time == null || !cursor.atEnd()
                ? null
                : atDay(EpochDays.of(EpochDays.SOME_YEAR, month.value, day.value), time);
    }

    public @Nullable Timestamp read(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to).withoutBrackets();
        if (cursor.peek() == '/') {
            return dotNet(new String(text, from, to - from, UTF_8));
        }
        skipWeekday(cursor);
        Part first = part(cursor);
        int separator = separator(cursor);
        Part second = part(cursor);
        if (first == null || second == null || (separator == 0 && first.isName() == second.isName())) {
            return null;
        }
        if (cursor.atEnd()) {
            return atDay(monthOnly(first, second, separator), MIDNIGHT);
        }
        int nextSeparator = separator(cursor);
        int thirdStart = cursor.at;
        Part third = part(cursor);
        Timestamp time = MIDNIGHT;
        boolean dayThenMonth = second.isName() && !first.isFullYear() && nextSeparator == ' ';
        if (cursor.peek() == ':' && (first.isName() || (dayThenMonth && cursor.at - thirdStart <= 2))) {
            // C's asctime puts the year last: Mon Jan  4 01:37:24 2027. Git adds an offset to that.
            cursor.at = thirdStart;
            time = TimeOfDay.read(cursor);
            cursor.skipSpaces();
            third = cursor.digits() == 4 ? part(cursor) : null;
            time = time == null ? null : TimeOfDay.withOffset(time, cursor);
        } else if (cursor.peek() == '.' && cursor.at + 1 == cursor.to) {
            cursor.at++;
        } else if (!cursor.atEnd()) {
            time = skipToTime(cursor) ? TimeOfDay.read(cursor) : null;
        }
        if (third == null || time == null || !cursor.atEnd()) {
            return null;
        }
        if (!first.isName() && !second.isName()) {
            // 10.4.1 could be a date with a short year first, but is far more likely a version.
            boolean likeVersion = separator != '/' && third.digits == 1 && !first.isFullYear();
            if (separator != nextSeparator || likeVersion) {
                return null;
            }
        }
        return atDay(dayOf(first, second, third), time);
    }

    private static void skipWeekday(ByteCursor cursor) {
        if (cursor.skipName(WEEKDAYS) > 0) {
            separator(cursor);
        }
    }

    /** Windows PowerShell writes {@code /Date(1706695200000)/} in JSON: milliseconds in UTC, whatever offset follows. */
    private static @Nullable Timestamp dotNet(String text) {
        Matcher date = DOT_NET.matcher(text);
        if (!date.matches()) {
            return null;
        }
        Instant instant = Instant.ofEpochMilli(Long.parseLong(date.group(1)));
        return new Timestamp(instant.getEpochSecond(), false, instant.getNano());
    }

    static @Nullable Timestamp atDay(long day, Timestamp time) {
        return day == EpochDays.NONE
                ? null
                : new Timestamp(day * SECONDS_PER_DAY + time.epochSecond(), time.leap(), time.nanos());
    }

    private static @Nullable Part part(ByteCursor cursor) {
        int digits = cursor.digits();
        if (digits == 0) {
            int month = MonthNames.read(cursor);
            return month == 0 ? null : new Part(month, 0);
        }
        if (digits == 3 || digits > 4) {
            return null;
        }
        int value = cursor.take(digits);
        if (digits <= 2 && cursor.peek() >= 'n') {
            cursor.skipWord(value / 10 == 1 || value % 10 > 3 ? "th" : ORDINAL_SUFFIXES.get(value % 10));
        }
        return new Part(value, digits);
    }

    /** Skips punctuation, spaces and the "de" of {@code 3 de marzo de 2024}. Returns the first byte skipped, or 0. */
    private static int separator(ByteCursor cursor) {
        int start = cursor.at;
        int mark = cursor.peek();
        cursor.at += mark == '-' || mark == '/' || mark == '.' || mark == ',' ? 1 : 0;
        cursor.skipSpaces();
        if (cursor.peek() == 'd' && cursor.skipWord("de")) {
            cursor.skipSpaces();
        }
        return cursor.at > start ? mark : 0;
    }

    private static boolean skipToTime(ByteCursor cursor) {
        if (cursor.skip('T') || cursor.skip(':')) {
            return true;
        }
        boolean separated = separator(cursor) != 0;
        cursor.skipWord("at");
        cursor.skipSpaces();
        return separated;
    }

    private long monthOnly(Part first, Part second, int separator) {
        Part year = first.isFullYear() ? first : second;
        Part month = first.isFullYear() ? second : first;
        boolean likely = month.isName()
                ? year.isFullYear() || separator == '-'
                : (separator == '-' || separator == '/') && year.value >= 1000 && year.value < 3000;
        return likely ? of(year, month, Part.FIRST_DAY) : EpochDays.NONE;
    }

    private long dayOf(Part first, Part second, Part third) {
        if (first.isName()) {
            return of(third, first, second);
        }
        if (first.isFullYear() || (order == Order.YEAR_FIRST && !third.isFullYear())) {
            return of(first, second, third);
        }
        if (second.isName() || order == Order.DAY_FIRST) {
            return of(third, second, first);
        }
        if (order == Order.MONTH_FIRST || second.value > 12) {
            return of(third, first, second);
        }
        return first.value > 12 || first.value == second.value ? of(third, second, first) : EpochDays.NONE;
    }

    private long of(Part year, Part month, Part day) {
        boolean shortYear = year.digits == 2 && firstYear > 0;
        if (!(year.isFullYear() || shortYear) || month.isFullYear() || day.isFullYear() || day.isName()) {
            return EpochDays.NONE;
        }
        int fullYear = shortYear ? firstYear + Math.floorMod(year.value - firstYear, 100) : year.value;
        return EpochDays.of(fullYear, month.value, day.value);
    }
}
