package dev.sortie.format;

import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The comment lines at the top of an input. Unless the request declares a prefix, they are those that start with {@code #}.
 *
 * @param lastLine where the last of them starts in the sample
 * @param end where the line after it starts
 * @param refusesComments whether a later line that starts with {@code #} must be asked about
 */
record Preamble(int lastLine, int end, boolean refusesComments) {
    static final String PREFIX = "#";

    /** Data such as a hashtag or a colour has a letter or a digit after its {@code #}. */
    private static final Pattern PROSE = Pattern.compile("#([#!\\s]|$)");

    static Preamble none(Opening opening) {
        return new Preamble(opening.start(), opening.start(), false);
    }

    /** The leading lines that start with this prefix, and the blank lines among them. */
    static Preamble declared(Opening opening, String prefix) {
        String text = opening.text();
        int lastLine = opening.start();
        int end = lastLine;
        for (int at = end; at < text.length(); at = opening.lineAfter(at)) {
            int next = opening.lineAfter(at);
            boolean ended = opening.whole() || text.charAt(next - 1) == opening.terminator();
            if (text.startsWith(prefix, at) && ended) {
                lastLine = at;
                end = next;
            } else if (next - at > opening.lineEnd().length()
                    || !text.substring(at, next).isBlank()) {
                break;
            }
        }
        return new Preamble(lastLine, end, false);
    }

    /** The leading lines that start with {@code #}, unless the rest of the sample shows that records do too. */
    static Preamble inferred(Opening opening) {
        Preamble block = declared(opening, PREFIX);
        if (block.isEmpty()) {
            return block;
        }
        String first = opening.lines(opening.start()).findFirst().orElseThrow();
        if (opening.lines(block.end).findAny().isEmpty()) {
            if (isProse(first) && !opening.whole()) {
                throw ambiguous("The first " + opening.text().length() + " bytes are all lines that start with #.");
            }
            // A VCF file may have no records.
            return first.startsWith(PREFIX + PREFIX) ? block : none(opening);
        }
        List<String> later = opening.lines(block.end)
                .filter(line -> line.startsWith(PREFIX))
                .limit(1000)
                .toList();
        if (later.isEmpty()
                || later.contains(first)
                || (isProse(first) && later.stream().anyMatch(Preamble::isProse))) {
            return new Preamble(block.lastLine, block.end, true);
        }
        return isProse(first) ? block : none(opening);
    }

    static boolean isProse(String line) {
        return PROSE.matcher(line).lookingAt();
    }

    static ProblemException ambiguous(String finding) {
        return Category.BAD_DATA
                .because(finding + " Add comment=# (in a URL, comment=%23) to keep such lines on top, or an empty"
                        + " comment= to sort them as records.")
                .fixedBy("comment", PREFIX)
                .fixedBy("comment", "");
    }

    boolean isEmpty() {
        return lastLine == end;
    }
}
