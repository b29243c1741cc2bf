package dev.sortie.record.inference;

import dev.sortie.record.key.NumberType;
import dev.sortie.record.value.MonthNames;
import dev.sortie.record.value.Placeholders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts a key's sampled values that have no digit. Up to three distinct words are treated as placeholders, like NA. */
final class WordCounts {
    private static final int MAX_PLACEHOLDERS = 3;

    /** Fewer distinct month names may be people's names or codes: {@code Jan}, {@code May}, {@code set}, {@code out}. */
    private static final int MIN_MONTHS = 3;

    /** Below {@link #MIN_MONTHS}, month names must outnumber other words by this factor. */
    private static final int MONTHS_PER_OTHER_WORD = 10;

    /** A word may be as long as a record, so only its start is kept. */
    private static final int MAX_WORD_LENGTH = 200;

    private final Map<String, Integer> counts = new HashMap<>();

    /** The first two different values that are punctuation alone. */
    private final Set<String> marks = new HashSet<>();

    private int total;
    private boolean hasInfinity;

    void add(SampleValue word) {
        if (Placeholders.isKnown(word.text())) {
            if (marks.size() < 2 && Placeholders.isPunctuation(word.text())) {
                marks.add(word.text());
            }
        } else if (word.fits(NumberType.PLAIN)) {
            // "inf" is a number among numbers, and a word among words.
            hasInfinity = true;
        } else {
            counts.merge(word.text().substring(0, Math.min(word.text().length(), MAX_WORD_LENGTH)), 1, Integer::sum);
            total++;
        }
    }

    /** The number of words, excluding known placeholders. */
    int total() {
        return total;
    }

    /** The number of words that count against the key being a number or time. */
    int counted() {
        return counts.size() > MAX_PLACEHOLDERS ? total : 0;
    }

    /** Whether these values alone could be a text column, like {@code yes} and {@code no}, or {@code +} and {@code -}. */
    boolean mayBeText() {
        return total > 0 || hasInfinity || marks.size() > 1;
    }

    /** Whether the key holds month names. {@code withDigits} is the number of its other values, which contain digits. */
    boolean areMonths(int withDigits) {
        List<String> months = new ArrayList<>();
        int named = 0;
        int otherWords = 0;
        for (Map.Entry<String, Integer> word : counts.entrySet()) {
            if (MonthNames.isName(word.getKey())) {
                months.add(word.getKey());
                named += word.getValue();
            } else if (++otherWords > MAX_PLACEHOLDERS) {
                return false;
            }
        }
        return months.size() >= MIN_MONTHS
                ? otherWords < months.size() && named > withDigits
                : named > withDigits
                        && (total - named) * MONTHS_PER_OTHER_WORD <= named
                        && months.stream().allMatch(MonthNames::isEnglish);
    }
}
