package dev.sortie.record.key;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses {@code by}: a comma-separated list of {@code FIELD[:TYPE][:desc][:nulls-first][:ignore-case][:as-written]}. */
public final class KeyParser {
    private static final int MAX_PATH_DEPTH = 100;

    /** The rest of a quoted name, in which a quote is doubled. */
    private static final Pattern QUOTED = Pattern.compile("((?:[^']|'')*+)' *");
    /** The rest of a type's argument. It ends at the first bracket outside quotes, which a time pattern may contain. */
    private static final Pattern ARGUMENT = Pattern.compile("((?:[^')]|'[^']*+')*+)\\)");

    private final String text;
    private int at;

    private KeyParser(String text) {
        this.text = text;
    }

    public static List<KeySpec> parse(String by) {
        KeyParser parser = new KeyParser(by);
        List<KeySpec> keys = new ArrayList<>();
        do {
            int start = parser.at;
            KeySpec key = parser.key();
            if (by.substring(start, parser.at).isBlank() && !by.isBlank()) {
                throw parser.invalid("has an empty key. Remove the spare comma, or write :text for the whole record");
            }
            keys.add(key);
        } while (parser.skip(','));
        return keys;
    }

    private KeySpec key() {
        Field field = field();
        KeyType type = null;
        Map<String, String> chosen = new HashMap<>();
        while (skip(':')) {
            String word = until(":,(").strip();
            String argument = skip('(') ? untilClosed(ARGUMENT, "bracket") : null;
            String aspect = switch (argument == null ? word : "") {
                case "asc", "desc" -> "direction";
                case "nulls-first", "nulls-last" -> "place for nulls";
                case "ignore-case", "as-written" -> word;
                default -> {
                    type = KeyTypes.named(word, argument);
                    yield "type";
                }
            };
            if (chosen.put(aspect, word) != null) {
                throw invalid("gives a key more than one " + aspect);
            }
        }
        if (at < text.length() && text.charAt(at) != ',') {
            throw invalid("goes on after a closing quote or bracket. Separate keys by commas, and modifiers by colons");
        }
        boolean descending = chosen.containsValue("desc");
        boolean nullsFirst = chosen.containsValue("nulls-first");
        return new KeySpec(
                field,
                type,
                descending,
                nullsFirst,
                chosen.containsValue("ignore-case"),
                chosen.containsValue("as-written"),
                false);
    }

    private Field field() {
        while (text.startsWith(" ", at)) {
            at++;
        }
        if (at == text.length() || ":,".indexOf(text.charAt(at)) >= 0) {
            return Field.WHOLE_RECORD;
        }
        List<String> path = new ArrayList<>();
        do {
            path.add(skip('\'') ? untilClosed(QUOTED, "quote").replace("''", "'") : step());
        } while (skip('.'));
        if (path.size() > MAX_PATH_DEPTH) {
            throw invalid("has a path of more than " + MAX_PATH_DEPTH + " steps");
        }
        return new Field(List.copyOf(path));
    }

    private String step() {
        String step = until(".:,");
        return text.startsWith(".", at) ? step : step.stripTrailing();
    }

    private String untilClosed(Pattern rest, String opener) {
        Matcher matcher = rest.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            throw invalid("opens a " + opener + " that it does not close");
        }
        at = matcher.end();
        return matcher.group(1);
    }

    private String until(String stops) {
        int start = at;
        while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at);
    }

    private boolean skip(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private ProblemException invalid(String error) {
        return ErrorCode.INVALID_PARAMETER.because("by=" + Problem.quote(text) + " " + error + ".");
    }
}
