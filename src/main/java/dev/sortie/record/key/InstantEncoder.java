package dev.sortie.record.key;

import dev.sortie.record.value.EpochDays;
import dev.sortie.runtime.memory.Swar;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;

/**
 * Encodes an instant, and parses RFC 3339 without allocating.
 *
 * <pre>
 * day (3) | 00                                        midnight, UTC
 * day (3) | 2^24 + 2 * millisecond of the day (4)     a whole millisecond
 * day (3) | the same + 1 (4) | nanoseconds more (3)   any other
 * </pre>
 *
 * <p>A leap second counts as the 86,401st of its day, so it falls between its neighbours.
 */
public final class InstantEncoder {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int EPOCH_DAY = 0x500000;
    private static final int FIRST_DAY = 0x030000;
    private static final int LAST_DAY = 0xFCFFFF;
    private static final int NOT_MIDNIGHT = 1 << 24;
    private static final int DATE_LENGTH = "2031-03-08".length();
    private static final int INVALID = Integer.MIN_VALUE;

    private static final long HYPHENS_TO_ZEROS = (long) ('-' ^ '0') << 32 | (long) ('-' ^ '0') << 56;

    private InstantEncoder() {}

    /** Returns false for a year outside about -11,000 to 33,000, whose day would not start with a byte in 03..FC. */
    static boolean put(long epochSecond, boolean leap, int nanos, KeyBuffer key) {
        long epochDay = Math.floorDiv(epochSecond, SECONDS_PER_DAY);
        return put(epochDay, Math.floorMod(epochSecond, SECONDS_PER_DAY), leap, nanos, key);
    }

    private static boolean put(long epochDay, int second, boolean leap, int nanos, KeyBuffer key) {
        long day = epochDay + EPOCH_DAY;
        if (day < FIRST_DAY || day > LAST_DAY || (leap && second != SECONDS_PER_DAY - 1)) {
            return false;
        }
        int millis = (leap ? second + 1 : second) * 1000 + nanos / NANOS_PER_MILLI;
        int rest = nanos % NANOS_PER_MILLI;
        if (rest != 0) {
            key.put(day << Integer.SIZE | (NOT_MIDNIGHT + 2L * millis + 1), 7);
            key.put(rest, 3);
        } else if (millis != 0) {
            key.put(day << Integer.SIZE | (NOT_MIDNIGHT + 2L * millis), 7);
        } else {
            key.put(day << Byte.SIZE, 4);
        }
        return true;
    }

    /** Appends the encoding of a whole second. */
    static boolean put(Instant time, KeyBuffer key) {
        return put(time.getEpochSecond(), false, 0, key);
    }

    /** The second that an encoding starts with. A leap second gives the one before it. */
    static Instant secondOf(byte[] key) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(key, Long.BYTES));
        long day = (long) (bytes.getInt(0) >>> Byte.SIZE) - EPOCH_DAY;
        int millis = key[3] == 0 ? 0 : (bytes.getInt(3) - NOT_MIDNIGHT) / 2;
        return Instant.ofEpochSecond(day * SECONDS_PER_DAY + Math.min(millis / 1000, SECONDS_PER_DAY - 1));
    }

    /** Reads {@code yyyy-MM-dd[THH:mm[:ss[.f...]][offset]]}, where a space may stand for the T. */
    public static boolean encodeRfc3339(byte[] text, int from, int to, KeyBuffer key) {
        if (to - from < DATE_LENGTH) {
            return false;
        }
        // With the hyphens turned into zeros, "yyyy-MM-" is eight digits, and one multiplication sums them in pairs.
        long digits = Swar.get(text, from) ^ HYPHENS_TO_ZEROS;
        if (Swar.notDigits(digits) != 0 || text[from + 4] != '-' || text[from + 7] != '-') {
            return false;
        }
        long values = digits - Swar.repeat('0');
        long pairs = values * 10 + (values >>> Byte.SIZE);
        int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
        int month = (int) (pairs >>> 40 & 0xFF);
        long epochDay = EpochDays.of(year, month, twoDigits(text, from + 8, 31));
        if (epochDay == EpochDays.NONE) {
            return false;
        }
        int at = from + DATE_LENGTH;
        return at == to ? put(epochDay, 0, false, 0, key) : encodeTimeOfDay(epochDay, text, at, to, key);
    }

    private static boolean encodeTimeOfDay(long epochDay, byte[] text, int from, int to, KeyBuffer key) {
        if (to - from < "T00:00".length()
                || ((text[from] | ' ') != 't' && text[from] != ' ')
                || text[from + 3] != ':') {
            return false;
        }
        int hour = twoDigits(text, from + 1, 23);
        int minute = twoDigits(text, from + 4, 59);
        int second = 0;
        int nanos = 0;
        int at = from + "T00:00".length();
        if (to - at >= ":00".length() && text[at] == ':') {
            second = twoDigits(text, at + 1, 60);
            at += ":00".length();
            if (to - at >= 2 && (text[at] == '.' || text[at] == ',') && DecimalEncoder.isDigit(text[at + 1])) {
                int weight = 100_000_000;
                for (at++; at < to && DecimalEncoder.isDigit(text[at]); at++) {
                    nanos += weight * (text[at] - '0');
                    weight /= 10;
                }
            }
        }
        int offset = offsetSeconds(text, at, to);
        if ((hour | minute | second) < 0 || offset == INVALID) {
            return false;
        }
        int secondOfDay = hour * 3600 + minute * 60 + Math.min(second, 59);
        return offset == 0
                ? put(epochDay, secondOfDay, second == 60, nanos, key)
                : put(epochDay * SECONDS_PER_DAY + secondOfDay - offset, second == 60, nanos, key);
    }

    /** Reads nothing, {@code Z}, {@code +hh}, {@code +hhmm} or {@code +hh:mm}. */
    private static int offsetSeconds(byte[] text, int from, int to) {
        int length = to - from;
        if (length == 0 || (length == 1 && (text[from] | ' ') == 'z')) {
            return 0;
        }
        boolean signed = text[from] == '+' || text[from] == '-';
        if (!signed || !(length == 3 || length == 5 || (length == 6 && text[from + 3] == ':'))) {
            return INVALID;
        }
        int hours = twoDigits(text, from + 1, 23);
        int minutes = length == 3 ? 0 : twoDigits(text, to - 2, 59);
        return (hours | minutes) < 0 ? INVALID : (hours * 3600 + minutes * 60) * (text[from] == '-' ? -1 : 1);
    }

    /** The value of the two digits at {@code at}, or -1 if they are not digits or exceed {@code bound}. */
    private static int twoDigits(byte[] text, int at, int bound) {
        int value = (text[at] - '0') * 10 + text[at + 1] - '0';
        return DecimalEncoder.isDigit(text[at]) && DecimalEncoder.isDigit(text[at + 1]) && value <= bound ? value : -1;
    }
}
