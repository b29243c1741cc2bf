package dev.sortie.record.key;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The location of a key's value in a record: a column name or number, or a JSON path.
 *
 * @param path the dot-separated steps; empty for the whole record
 */
public record Field(List<String> path) {
    public static final Field WHOLE_RECORD = new Field(List.of());

    private static final Pattern INDEX = Pattern.compile("0|[1-9][0-9]{0,8}");
    private static final Pattern PLAIN_STEP = Pattern.compile("[^.,:'\\s]([^.,:]*[^.,:\\s])?");

    /** How other tools give a direction: with a sign before the name, or a word after it. */
    private static final Pattern DIRECTED = Pattern.compile("(?i)-(.+)|(.*\\S)\\s+(asc|desc)(?:ending)?");

    /** How JSONPath and jq start a path. */
    private static final Pattern ROOTED = Pattern.compile("\\$?\\.(.+)");

    public boolean isWholeRecord() {
        return path.isEmpty();
    }

    /** The path as one column name, with its dots taken literally. */
    public String name() {
        return String.join(".", path);
    }

    /** A sentence to append to a "not found" message if the field looks like another tool's syntax; otherwise empty. */
    public String syntaxHint() {
        Matcher directed = DIRECTED.matcher(name());
        if (directed.matches()) {
            String key = directed.group(1) != null
                    ? directed.group(1) + ":desc"
                    : directed.group(2) + ":" + directed.group(3).toLowerCase(Locale.ROOT);
            return " A direction follows a colon, as in by=" + key + ".";
        }
        Matcher rooted = ROOTED.matcher(name());
        return rooted.matches() ? " A path starts with its first name, as in by=" + rooted.group(1) + "." : "";
    }

    /** The array index that {@code step} denotes, or -1 if it is not one. */
    public static int index(String step) {
        return INDEX.matcher(step).matches() ? Integer.parseInt(step) : -1;
    }

    /** As it is written in {@code by}. */
    @Override
    public String toString() {
        return path.stream()
                .map(step -> PLAIN_STEP.matcher(step).matches() ? step : "'" + step.replace("'", "''") + "'")
                .collect(Collectors.joining("."));
    }
}
