package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A lookup table of English month or weekday names, indexed by their first three letters, which are unique. */
final class EnglishNames {
    static final int MIN_LENGTH = 3;

    private static final int LETTER_BITS = 5;
    private static final int LETTER = (1 << LETTER_BITS) - 1;

    private final List<String> lowerCase;
    private final byte[] ordinals = new byte[1 << (MIN_LENGTH * LETTER_BITS)];

    EnglishNames(Enum<?>[] names) {
        this.lowerCase = Stream.of(names)
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        for (int ordinal = 1; ordinal <= names.length; ordinal++) {
            ordinals[slot(lowerCaseName(ordinal).getBytes(US_ASCII), 0)] = (byte) ordinal;
        }
    }

    /** The 1-based ordinal of the name that starts with the three letters at {@code at}, or 0 if none does. */
    int ordinalOf(byte[] letters, int at) {
        return ordinals[slot(letters, at)];
    }

    String lowerCaseName(int ordinal) {
        return lowerCase.get(ordinal - 1);
    }

    private static int slot(byte[] letters, int at) {
        return (letters[at] & LETTER) << (2 * LETTER_BITS)
                | (letters[at + 1] & LETTER) << LETTER_BITS
                | (letters[at + 2] & LETTER);
    }
}
