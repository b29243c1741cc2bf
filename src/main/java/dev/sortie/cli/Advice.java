package dev.sortie.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewrites the query parameters in an error message as options: {@code footer=1} becomes {@code --footer 1}. */
final class Advice {
    private static final String NAMES = "by|format|delimiter|header|footer|comment|root|record-end|quote|escape|charset"
            + "|limit|shuffle|unique|keep|invalid|compress|ttl|copies|output|split-size|split-records|split-by|state";

    /** Quoted user data in the message, which must not be rewritten. */
    private static final String QUOTATION = "(?<![^ =(])\".*?\"(?![^ .,;:)])";

    /** A parameter's value: up to the first space outside parentheses and quotes, without trailing punctuation. */
    private static final String VALUE = "(?:\\((?:'[^']*'|[^)])*\\)|'[^']*'|[^ &).,;]|[.,;](?=[^ ]))*";

    private static final Pattern ONLY_FOR_URLS = Pattern.compile(" \\(in a URL, [^)]*\\)");

    private Advice() {}

    /** The values in {@code fixes} are matched first, so that a value with spaces or punctuation stays in one piece. */
    static String asOptions(String detail, List<Map<String, String>> fixes) {
        String advised = fixes.stream()
                .flatMap(fix -> fix.values().stream())
                .filter(value -> !value.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(value -> Pattern.quote(value) + "(?=[.,;)]?(?: |$)|&)|")
                .collect(Collectors.joining());
        Pattern parameter = Pattern.compile(
                QUOTATION + "|(^|[ (&])(" + NAMES + ")=(?:(" + QUOTATION + ")|(" + advised + VALUE + "))");
        return parameter
                .matcher(ONLY_FOR_URLS.matcher(detail).replaceAll(""))
                .replaceAll(found -> Matcher.quoteReplacement(found.group(2) == null ? found.group() : option(found)));
    }

    private static String option(MatchResult found) {
        String name = found.group(2);
        String value = found.group(3) != null ? found.group(3) : shellWord(found.group(4));
        boolean attached = name.equals("header") || name.equals("unique") || value.startsWith("-");
        return found.group(1).replace('&', ' ') + "--" + name + (attached ? "=" : " ") + value;
    }

    /** Quotes {@code word} for a POSIX shell, if necessary. */
    static String shellWord(String word) {
        return word.matches("[\\p{L}\\p{N}_.,:/=+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
