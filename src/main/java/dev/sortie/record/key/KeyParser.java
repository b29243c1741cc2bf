package dev.sortie.record.key;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code FIELD[:TYPE][:desc][:nulls-first][:ignore-case]}, any number of them, parted by commas. */
public final class KeyParser {
    private static final int MAX_PATH_DEPTH = 100;

    private final String text;
    private int at;

    private KeyParser(String text) {
        this.text = text;
    }

    /** The keys of one {@code by}. */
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
            String argument = skip('(') ? argument() : null;
            String aspect = switch (argument == null ? word : "") {
                case "asc", "desc" -> "direction";
                case "nulls-first", "nulls-last" -> "place for nulls";
                case "ignore-case" -> "ignore-case";
                default -> {
                    type = KeyType.named(word, argument);
                    yield "type";
                }
            };
            if (chosen.put(aspect, word) != null) {
                throw invalid("gives a key more than one " + aspect);
            }
        }
        if (at < text.length() && text.charAt(at) != ',') {
            throw invalid("goes on after a closing quote or bracket. Part keys by commas, and modifiers by colons");
        }
        return new KeySpec(
                field,
                type,
                chosen.containsValue("desc"),
                chosen.containsValue("nulls-first"),
                chosen.containsValue("ignore-case"));
    }

    private Field field() {
        skipSpaces();
        if (at == text.length() || ":,".indexOf(text.charAt(at)) >= 0) {
            return Field.WHOLE_RECORD;
        }
        List<String> path = new ArrayList<>();
        do {
            path.add(skip('\'') ? quoted() : step());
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

    private String quoted() {
        StringBuilder name = new StringBuilder();
        while (true) {
            name.append(until("'"));
            if (!skip('\'')) {
                throw invalid("opens a quote that it does not close");
            }
            if (!skip('\'')) {
                skipSpaces();
                return name.toString();
            }
            name.append('\'');
        }
    }

    /** A type's argument runs to the first bracket that stands outside quotes, as a time pattern uses them. */
    private String argument() {
        int start = at;
        for (boolean quoted = false; at < text.length(); at++) {
            quoted ^= text.charAt(at) == '\'';
            if (!quoted && text.charAt(at) == ')') {
                return text.substring(start, at++);
            }
        }
        throw invalid("opens a bracket that it does not close");
    }

    private String until(String stops) {
        int start = at;
        while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at);
    }

    private void skipSpaces() {
        while (text.startsWith(" ", at)) {
            at++;
        }
    }

    private boolean skip(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    private ProblemException invalid(String error) {
        return ErrorCode.INVALID_PARAMETER.because("by=" + Problem.quote(text) + " " + error + ".");
    }
}
