package dev.sortie.record.value;

import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Time zone abbreviations with one fixed offset, including those of RFC 822. Ambiguous ones, such as {@code BST} (Britain,
 * Bangladesh) and {@code IST} (India, Ireland, Israel), are never guessed.
 */
public final class Zones {
    private record Zone(String lowerCase, ZoneOffset offset) {}

    /** The commonest come first, since they are tried in turn. */
    private static final List<Zone> FIXED = Stream.of("""
                    gmt+00 utc+00 z+00 ut+00 edt-04 est-05 cdt-05 cst-06 mdt-06 mst-07 pdt-07 pst-08
                    cet+01 cest+02 eet+02 eest+03 wet+00 west+01 mez+01 mesz+02 akdt-08 akst-09 hst-10
                    wat+01 cat+02 sast+02 eat+03 hkt+08 sgt+08 jst+09 kst+09
                    awst+08 acst+0930 acdt+1030 aest+10 aedt+11 nzst+12 nzdt+13""".split("\\s+"))
            .map(entry -> entry.split("(?=[-+])", 2))
            .map(parts -> new Zone(parts[0], ZoneOffset.of(parts[1])))
            .toList();

    /** A short word that is not part of a longer zone id such as {@code Etc/UTC} or {@code GMT+01:00}. */
    private static final Pattern WORD = Pattern.compile("(?<![A-Za-z/_])[A-Za-z]{2,4}(?![-+\\w/])");

    private static final String ABBREVIATION = "[A-Z]{2,4}T|MSK|WIB|WITA";
    private static final Pattern AFTER_A_TIME =
            Pattern.compile(":\\d\\d(?:[.,]\\d+)? ?(?:[AaPp][Mm] )?(" + ABBREVIATION + ")\\b");

    private Zones() {}

    /** Skips a known abbreviation and returns its offset, or null if there is none. */
    static @Nullable ZoneOffset read(ByteCursor cursor) {
        for (int index = 0; index < FIXED.size() && cursor.peek() >= 'A'; index++) {
            if (cursor.skipWord(FIXED.get(index).lowerCase)) {
                return FIXED.get(index).offset;
            }
        }
        return null;
    }

    static @Nullable ZoneOffset offsetOf(String name) {
        ByteCursor cursor = ByteCursor.of(name);
        ZoneOffset offset = read(cursor);
        return cursor.atEnd() ? offset : null;
    }

    /** Replaces each known abbreviation in {@code text} by its offset. */
    static String withOffsets(String text) {
        return WORD.matcher(text).replaceAll(word -> {
            ZoneOffset offset = offsetOf(word.group());
            return offset == null ? word.group() : offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId();
        });
    }

    /** Whether a word has the form of a zone's abbreviation, fixed or not. */
    static boolean isLikeOne(String word) {
        return word.matches(ABBREVIATION) || offsetOf(word) != null;
    }

    /** The zone abbreviation after the time of day in {@code text} if its offset is not known, otherwise null. */
    public static @Nullable String ambiguousIn(String text) {
        Matcher zone = AFTER_A_TIME.matcher(text);
        return zone.find() && offsetOf(zone.group(1)) == null ? zone.group(1) : null;
    }
}
