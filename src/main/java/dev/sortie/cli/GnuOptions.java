package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options with which GNU sort gives an order. Each is answered with the {@code --by} that does the same. */
final class GnuOptions {
    /** The first field and its letters, then the last field and its letters. */
    private static final Pattern KEY =
            Pattern.compile("([1-9][0-9]{0,5})(?:\\.1)?([bfghnrV]*)(?:,([1-9][0-9]{0,5})(?:\\.0)?([bfghnrV]*))?");

    /** A range may end beyond the last field, so this stands for the end of the line. */
    private static final String LAST_FIELD = "999";

    @Option(
            names = {"-k", "--key"},
            hidden = true)
    private List<String> keys = new ArrayList<>();

    @Option(
            names = {"-n", "--numeric-sort", "-g", "--general-numeric-sort"},
            hidden = true)
    private boolean numeric;

    @Option(
            names = {"-h", "--human-numeric-sort"},
            hidden = true)
    private boolean human;

    @Option(
            names = {"-V", "--version-sort"},
            hidden = true)
    private boolean version;

    @Option(
            names = {"-f", "--ignore-case"},
            hidden = true)
    private boolean ignoreCase;

    /** Refuses any that is given. {@code reverse} is {@code -r}, which the answer takes in. */
    void refuse(boolean reverse) {
        String letters = (numeric ? "n" : "") + (human ? "h" : "") + (version ? "V" : "") + (ignoreCase ? "f" : "");
        if (keys.isEmpty() && letters.isEmpty()) {
            return;
        }
        String global = letters + (reverse ? "r" : "");
        List<String> given = new ArrayList<>(global.isEmpty() ? List.of() : List.of("-" + global));
        keys.forEach(key -> given.add("-k" + key));
        String by = keys.isEmpty()
                ? (human ? "1" : "") + modifiers(global)
                : keys.stream().map(key -> translate(key, global)).collect(Collectors.joining(","));
        throw CommandException.usage("Use --by " + by + " in place of " + String.join(" ", given)
                + (keys.isEmpty() && numeric ? ", or --by 1" + by + " if more follows the number on each line" : "")
                + ". See sortie sort --help.");
    }

    /** A key with letters of its own takes none of the global ones. */
    private static String translate(String key, String global) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            throw CommandException.usage("There is no -k, and no --by does what -k" + key
                    + " does. A key is a whole field or a range, as in --by 2:number,4-5. See sortie sort --help.");
        }
        String own = parts.group(2) + Objects.requireNonNullElse(parts.group(4), "");
        String letters = own.isEmpty() ? global : own;
        String first = parts.group(1);
        String last = Objects.requireNonNullElse(parts.group(3), LAST_FIELD);
        // GNU sort reads only the number with which a key starts.
        if (first.equals(last) || letters.matches(".*[ghn].*")) {
            return first + typed(letters);
        }
        return (first.equals("1") && last.equals(LAST_FIELD) ? "" : first + "-" + last) + typed(letters);
    }

    /** A field's type would be inferred, where GNU sort takes text. */
    private static String typed(String letters) {
        return (letters.matches(".*[ghnV].*") ? "" : ":text") + modifiers(letters);
    }

    private static String modifiers(String letters) {
        String type = letters.contains("h") ? ":size" : letters.matches(".*[gn].*") ? ":number" : "";
        String text = (letters.contains("V") ? ":natural" : "") + (letters.contains("f") ? ":ignore-case" : "");
        return (type.isEmpty() ? text : type) + (letters.contains("r") ? ":desc" : "");
    }
}
