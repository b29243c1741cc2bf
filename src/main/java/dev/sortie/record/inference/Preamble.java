package dev.sortie.record.inference;

import dev.sortie.record.format.Header;
import dev.sortie.record.format.LineFilter;
import dev.sortie.runtime.error.ErrorCode;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The comment lines at the top of an input. Unless the request declares a prefix, they are those that start with {@code #}.
 *
 * @param lastLine the offset in the sample of the last comment line
 * @param end the offset of the line after the preamble
 * @param refusesComments whether a later line that starts with {@code #} is rejected as ambiguous
 */
record Preamble(int lastLine, int end, boolean refusesComments) {
    /** The start of a real comment. Data, such as a hashtag or a colour, has a letter or digit after its {@code #}. */
    private static final Pattern PROSE = Pattern.compile("#([#!\\s]|$)");

    private static final Pattern DELIMITER = Pattern.compile("[,;\t|]");

    private static final Pattern OTHER_PREFIX = Pattern.compile("@(?=(HD|SQ|RG|PG)\t\\w\\w:)|track(?= \\w++=)");
    private static final int FIELDS_TO_COMPARE = 20;

    static Preamble none(InputSample sample) {
        return new Preamble(sample.start(), sample.start(), false);
    }

    /** The leading lines that start with this prefix, and the blank lines among them. */
    static Preamble declared(InputSample sample, String prefix) {
        String text = sample.text();
        int lastLine = sample.start();
        int end = lastLine;
        for (int at = end; at < text.length(); at = sample.lineAfter(at)) {
            int next = sample.lineAfter(at);
            boolean ended = sample.whole() || text.charAt(next - 1) == sample.terminator();
            if (text.startsWith(prefix, at) && ended) {
                lastLine = at;
                end = next;
            } else if (next - at > sample.lineEnd().length()
                    || !text.substring(at, next).isBlank()) {
                break;
            }
        }
        return new Preamble(lastLine, end, false);
    }

    /** The leading lines that start with {@code #}, unless the rest of the sample shows that records do too. */
    static Preamble inferred(InputSample sample) {
        Preamble block = declared(sample, Header.COMMENT_PREFIX);
        if (block.isEmpty()) {
            rejectOtherPrefix(sample);
            return block;
        }
        String first = sample.lines(sample.start()).findFirst().orElseThrow();
        String firstRecord = sample.lines(block.end).findFirst().orElse(null);
        if (firstRecord == null) {
            if (isProse(first) && !sample.whole()) {
                throw LineFilter.ambiguous(
                        "The first " + sample.text().length() + " bytes are all lines that start with #.");
            }
            // A VCF file may have no records.
            return first.startsWith(Header.COMMENT_PREFIX + Header.COMMENT_PREFIX) ? block : none(sample);
        }
        List<String> later = sample.lines(block.end)
                .filter(line -> line.startsWith(Header.COMMENT_PREFIX))
                .limit(1000)
                .toList();
        String shape = shapeOf(first);
        if (later.isEmpty() && !first.startsWith("# ") && shape.contains("0") && shape.equals(shapeOf(firstRecord))) {
            throw LineFilter.ambiguous("The first line starts with #, but has numbers where the records do.");
        }
        boolean delimited = DELIMITER.matcher(firstRecord).find();
        Predicate<String> isComment =
                line -> isProse(line) || (delimited && !DELIMITER.matcher(line).find());
        if (later.isEmpty()
                || later.contains(first)
                || (isComment.test(first) && later.stream().anyMatch(isComment))) {
            return new Preamble(block.lastLine, block.end, true);
        }
        return isComment.test(first) ? block : none(sample);
    }

    /** One character for each field after the first: 0 for a number, x for anything else. */
    private static String shapeOf(String line) {
        return Stream.of(line.split("[,;\t| ]++", FIELDS_TO_COMPARE))
                .skip(1)
                .map(field -> field.matches("-?[0-9.]++") ? "0" : "x")
                .collect(Collectors.joining());
    }

    private static void rejectOtherPrefix(InputSample sample) {
        Matcher known = sample.matcher(OTHER_PREFIX);
        if (known.lookingAt()) {
            String detail = "The input starts like a SAM or BED file with header lines. Add comment=" + known.group()
                    + " to keep them on top, or an empty comment= to sort them as records.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("comment", known.group(), "");
        }
    }

    static boolean isProse(String line) {
        return PROSE.matcher(line).lookingAt();
    }

    boolean isEmpty() {
        return lastLine == end;
    }
}
