package dev.sortie.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** GNU sort's ordering options. They are rejected, with a message that gives the equivalent {@code --by}. */
final class GnuOptions {
    /** A value of {@code -k}, such as {@code 2n,3r}. The groups are the first field, its flags, the last field, its flags. */
    private static final Pattern KEY =
            Pattern.compile("([1-9][0-9]{0,5})(?:\\.1)?([bfghnrV]*)(?:,([1-9][0-9]{0,5})(?:\\.0)?([bfghnrV]*))?");

    /** Stands for "to the end of the line", since a range may end past the last field. */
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

    /** Throws a usage error if any of these options is given. {@code reverse} is {@code -r}, which the advice includes. */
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

    /** Translates one {@code -k}. As in GNU sort, a key with flags of its own ignores the global flags. */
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

    /** Adds {@code :text} unless a flag gives a type: GNU sort compares text, whereas Sortie would infer the type. */
    private static String typed(String letters) {
        return (letters.matches(".*[ghnV].*") ? "" : ":text") + modifiers(letters);
    }

    private static String modifiers(String letters) {
        String type = letters.contains("h") ? ":size" : letters.matches(".*[gn].*") ? ":number" : "";
        String text = (letters.contains("V") ? ":natural" : "") + (letters.contains("f") ? ":ignore-case" : "");
        return (type.isEmpty() ? text : type) + (letters.contains("r") ? ":desc" : "");
    }
}
