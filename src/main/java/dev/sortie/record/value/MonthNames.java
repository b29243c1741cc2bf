package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the name of a month in English, German, French, Spanish, Italian, Portuguese or Dutch, or three or more of its
 * first letters. The names are listed here so that a stored job's order does not depend on a JDK's locale data.
 */
public final class MonthNames {
    private static final EnglishNames ENGLISH = new EnglishNames(Month.values());

    /** The other languages' names, by month. A ? stands for an accented letter, so that a name matches in any charset. */
    private static final List<String> OTHERS = List.of(
            " januar j?nner janvier enero gennaio janeiro januari",
            " februar f?vrier febrero febbraio fevereiro februari",
            " m?rz mrz mars marzo mar?o maart mrt",
            " avril abril aprile",
            " mai mayo maggio maio mei",
            " juni juin junio giugno junho",
            " juli juillet julio luglio julho",
            " ao?t agosto augustus",
            " septembre septiembre settembre setembro",
            " oktober octobre octubre ottobre outubro",
            " novembre noviembre novembro",
            " dezember d?cembre diciembre dicembre dezembro");

    private MonthNames() {}

    /** Parses a month name alone, with an optional dot, as the first of that month in a fixed year. */
    public static @Nullable Timestamp readAlone(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to);
        int month = read(cursor);
        cursor.skip('.');
        long day = EpochDays.of(EpochDays.SOME_YEAR, month, 1);
        return cursor.atEnd() ? DateParser.atDay(day, DateParser.MIDNIGHT) : null;
    }

    public static boolean isName(String word) {
        byte[] text = word.getBytes(UTF_8);
        return readAlone(text, 0, text.length) != null;
    }

    public static boolean isEnglish(String word) {
        ByteCursor cursor = ByteCursor.of(word);
        return cursor.skipName(ENGLISH) > 0 && (cursor.atEnd() || cursor.peek() == '.');
    }

    /** Skips a month name and returns the month from 1 to 12, or 0 if there is none. */
    static int read(ByteCursor cursor) {
        int start = cursor.at;
        int month = cursor.skipName(ENGLISH);
        if (month > 0 && cursor.peek() < 0x80) {
            return month;
        }
        while (cursor.peek() >= 0x80 || Character.isLetter(cursor.peek())) {
            cursor.at++;
        }
        String word = new String(cursor.text, start, cursor.at - start, UTF_8)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[äçéû\uFFFD]", "?");
        month = word.length() < 3 ? 0 : onlyMonthWith(" " + word);
        cursor.at = month == 0 ? start : cursor.at;
        return month;
    }

    private static int onlyMonthWith(String beginning) {
        int[] months = IntStream.rangeClosed(1, OTHERS.size())
                .filter(month -> OTHERS.get(month - 1).contains(beginning))
                .toArray();
        return months.length == 1 ? months[0] : 0;
    }
}
