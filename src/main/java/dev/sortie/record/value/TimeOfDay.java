package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Parses a time of day, after a date or alone: {@code 9:05}, {@code 21:05:07.25 +01:00}, {@code 9 PM EST}. */
public final class TimeOfDay {
    private static final int INVALID = Integer.MIN_VALUE;
    private static final byte[] NARROW_SPACE = "\u202F".getBytes(UTF_8);
    private static final byte[] DOTTED_AM = "a.m.".getBytes(UTF_8);
    private static final byte[] DOTTED_PM = "p.m.".getBytes(UTF_8);
    private static final byte[] MONOTONIC = " m=".getBytes(UTF_8);

    private TimeOfDay() {}

    /** Parses a time without a date, as on 1970-01-01. Hours may exceed 23, as in a duration or a timetable. */
    public static @Nullable Timestamp readAlone(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to).withoutBrackets();
        Timestamp time = read(cursor, true);
        return cursor.atEnd() ? time : null;
    }

    /** Parses the time after a date, and returns it as on 1970-01-01. */
    static @Nullable Timestamp read(ByteCursor cursor) {
        return read(cursor, false);
    }

    private static @Nullable Timestamp read(ByteCursor cursor, boolean alone) {
        int digits = cursor.digits();
        if (digits < 1 || digits > (alone ? 3 : 2)) {
            return null;
        }
        int hour = cursor.take(digits);
        char mark = !alone && cursor.peek() == '.' ? '.' : ':';
        boolean hasMinutes = cursor.skip(mark);
        int minute = hasMinutes ? twoDigits(cursor, 59) : 0;
        boolean hasSeconds = cursor.skip(mark);
        int second = hasSeconds ? twoDigits(cursor, 60) : 0;
        int nanos = hasSeconds && (cursor.skip('.') || cursor.skip(',')) ? nanos(cursor) : 0;
        cursor.skipSpaces();
        cursor.skip(NARROW_SPACE);
        boolean afternoon = cursor.skipWord("pm") || cursor.skip(DOTTED_PM);
        if (afternoon || cursor.skipWord("am") || cursor.skip(DOTTED_AM)) {
            hour = hour > 12 ? INVALID : hour % 12 + (afternoon ? 12 : 0);
        } else if (!hasMinutes || (hour > 23 && !alone)) {
            return null;
        }
        cursor.skipWord("uhr");
        int offset = offsetSeconds(cursor);
        if (alone && offset != 0) {
            // 9:00-17:00 is a span, not a time with an offset.
            return null;
        }
        return (hour | minute | second | nanos) < 0 || offset == INVALID
                ? null
                : new Timestamp(hour * 3600L + minute * 60L + Math.min(second, 59) - offset, second == 60, nanos);
    }

    /** Converts {@code time} to UTC by the offset at the cursor, if there is one. */
    static @Nullable Timestamp withOffset(Timestamp time, ByteCursor cursor) {
        int offset = offsetSeconds(cursor);
        return offset == INVALID ? null : new Timestamp(time.epochSecond() - offset, time.leap(), time.nanos());
    }

    private static int nanos(ByteCursor cursor) {
        int digits = cursor.digits();
        int nanos = cursor.take(Math.min(digits, 9));
        cursor.at += Math.max(0, digits - 9);
        for (int place = digits; place < 9; place++) {
            nanos *= 10;
        }
        return digits == 0 ? INVALID : nanos;
    }

    /** Reads a zone's name, an offset, or both as in {@code GMT+1} and {@code +0100 CET}. */
    private static int offsetSeconds(ByteCursor cursor) {
        cursor.skipSpaces();
        ZoneOffset zone = Zones.read(cursor);
        int named = zone == null ? 0 : zone.getTotalSeconds();
        boolean west = cursor.peek() == '-';
        if (named != 0 || !(cursor.skip('-') || cursor.skip('+'))) {
            if (zone != null && cursor.peek() == '[') {
                skipZoneName(cursor);
            }
            return named;
        }
        int digits = cursor.digits();
        if (digits != 1 && digits != 2 && digits != 4) {
            return INVALID;
        }
        int hours = cursor.take(Math.min(digits, 2));
        int minutes = digits == 4 || cursor.skip(':') ? twoDigits(cursor, 59) : 0;
        int end = cursor.at;
        cursor.skipSpaces();
        if (digits == 4 && cursor.at > end && (cursor.skip('-') || cursor.skip('+'))) {
            // Go repeats the offset for a zone that has no name: -0300 -03.
            cursor.skipDigits();
        }
        skipZoneName(cursor);
        skipMonotonicClock(cursor);
        return hours > 23 || minutes < 0 ? INVALID : (hours * 3600 + minutes * 60) * (west ? -1 : 1);
    }

    /** Skips a name after an offset, where it is redundant: {@code CET}, {@code (Central Time)}, {@code [Europe/Paris]}. */
    private static void skipZoneName(ByteCursor cursor) {
        int closing = cursor.peek() == '(' ? ')' : cursor.peek() == '[' ? ']' : -1;
        if (cursor.text[cursor.to - 1] == closing && !cursor.atEnd()) {
            cursor.at = cursor.to;
        }
        while (cursor.peek() == '(' || cursor.peek() == ')' || (cursor.peek() >= 'A' && cursor.peek() <= 'Z')) {
            cursor.at++;
        }
    }

    /** Skips the monotonic clock reading that Go appends to a time: {@code m=+0.02}. */
    private static void skipMonotonicClock(ByteCursor cursor) {
        if (cursor.skip(MONOTONIC) && (cursor.skip('+') || cursor.skip('-'))) {
            cursor.skipDigits();
            cursor.skip('.');
            cursor.skipDigits();
        }
    }

    private static int twoDigits(ByteCursor cursor, int bound) {
        int value = cursor.digits() == 2 ? cursor.take(2) : INVALID;
        return value > bound ? INVALID : value;
    }
}
