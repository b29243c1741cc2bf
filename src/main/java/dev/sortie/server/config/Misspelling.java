package dev.sortie.server.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * An unknown name, compared with a known setting. The comparison ignores case and separators, and the part of the name that
 * stands for {@link KnownSetting#NAME}, which is {@code given[nameStart, nameEnd)}.
 *
 * @param edits the Levenshtein distance
 * @param length of the longer of the compared texts
 */
record Misspelling(String given, KnownSetting nearest, int nameStart, int nameEnd, int edits, int length) {
    private static final int PREFIX = "sortie.".length();
    private static final int MAX_EDITS = 3;
    private static final double NEAR = 0.3;
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]+");

    /** Too short for an API key or the cluster's secret. */
    private static final Pattern HARMLESS = Pattern.compile("[A-Za-z._-]{0,15}");

    /** {@code given} starts with {@code sortie} and a separator. */
    static Misspelling of(String given, List<KnownSetting> known) {
        return known.stream()
                .flatMap(setting -> alignments(given, setting))
                .min(Comparator.comparingDouble(Misspelling::distance))
                .orElseThrow();
    }

    /** The share of edits. A setting whose value has run into its name counts as near, however long that is. */
    private double distance() {
        return Math.min((double) edits / length, letters(given).startsWith(letters(nearest.name())) ? NEAR : 1);
    }

    /** Tries each sequence of whole words as the operator's part of the name, the empty one too. */
    private static Stream<Misspelling> alignments(String given, KnownSetting setting) {
        int end = given.length();
        if (!setting.name().contains(KnownSetting.NAME)) {
            return Stream.of(compare(given, setting, end, end));
        }
        List<MatchResult> words = WORD.matcher(given).results().skip(2).toList();
        Stream<Misspelling> named = words.stream()
                .flatMap(first -> words.stream()
                        .filter(last -> last.end() > first.start())
                        .map(last -> compare(given, setting, first.start(), last.end())));
        return Stream.concat(named, Stream.of(compare(given, setting, end, end)));
    }

    private static Misspelling compare(String given, KnownSetting setting, int nameStart, int nameEnd) {
        String ours = letters(setting.name().substring(PREFIX).replace(KnownSetting.NAME, ""));
        String theirs = letters(given.substring(PREFIX, nameStart) + given.substring(nameEnd));
        int edits = LevenshteinDistance.getDefaultInstance().apply(ours, theirs);
        return new Misspelling(given, setting, nameStart, nameEnd, edits, Math.max(ours.length(), theirs.length()));
    }

    private static String letters(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    /** The name with a {@code *} for whatever could be a secret, which a missing {@code =} runs into the name. */
    String redacted() {
        if (edits <= MAX_EDITS) {
            String masked = given.substring(0, nameStart) + (nameEnd > nameStart ? "*" : "") + given.substring(nameEnd);
            return masked.replaceAll("[^ -~]", "?");
        }
        int shared = WORD.matcher(given)
                .results()
                .map(MatchResult::end)
                .takeWhile(end -> letters(nearest.name()).startsWith(letters(given.substring(0, end))))
                .reduce(0, Math::max);
        String start = given.substring(0, Math.min(shared + 1, given.length()));
        boolean harmless = HARMLESS.matcher(given.substring(start.length())).matches()
                && !letters(given).matches(".*(key|secret).+");
        return harmless ? given : start.replaceAll("[^ -~]", "?") + "*";
    }
}
