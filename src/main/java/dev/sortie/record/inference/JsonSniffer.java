package dev.sortie.record.inference;

import dev.sortie.record.format.Format;
import dev.sortie.record.format.json.NdjsonConverter;
import dev.sortie.record.key.Field;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Detects JSON and NDJSON in a sample, and rejects JSON whose records are inside an envelope or below comments. */
final class JsonSniffer {
    /** Loose enough for JavaScript and Python literals, so that those get a JSON error instead of being sorted as text. */
    private static final Pattern START = Pattern.compile("[\\s\\x1E]*+(\\{\\s*+([\"'}]|\\w++\\s*+:|\\z)"
            + "|\\[\\s*+([\"'\\[\\]{]|([-+.\\deE]++|true|false|null|NaN|-?Infinity)\\s*+([,\\]]|\\z)|\\z))");

    private static final Pattern FENCE = Pattern.compile("```|~~~");
    private static final Pattern COMMENT = Pattern.compile("#|//|/\\*|--");
    private static final Pattern OBJECTS = Pattern.compile("(\\[\\s*)?\\{\\s*(\"|$)|\\[$");
    private static final int LINES_TO_SEARCH = 1000;

    private final InputSample sample;
    private final String text;

    JsonSniffer(InputSample sample) {
        this.sample = sample;
        this.text = sample.text();
    }

    static boolean startsLikeJson(String text, int from) {
        return START.matcher(text).region(from, text.length()).lookingAt();
    }

    /** The format of the text at offset {@code from}: JSON, NDJSON, or null if it is neither. */
    @Nullable
    Format detect(int from) {
        if (!startsLikeJson(text, from)) {
            return null;
        }
        int open = skipSpace(from, true);
        boolean array = text.charAt(open) == '[';
        int close = endOfValue(open, sample.lineAfter(open));
        if (close < 0) {
            boolean outlastsSample = !sample.whole() && text.indexOf(sample.terminator(), open) < 0;
            return outlastsSample && !array ? Format.NDJSON : Format.JSON;
        }
        int next = skipSpace(close, false);
        if (next < text.length() && text.charAt(next) != sample.terminator()) {
            // A log line may start like an array: "[12.5] eth0 is up".
            return array && text.charAt(next) != '[' ? null : Format.JSON;
        }
        // An array holds the records if it is the whole input or contains objects. Otherwise each line is a record.
        boolean holdsRecords = skipSpace(next, true) == text.length() || text.charAt(skipSpace(open + 1, true)) == '{';
        return array && holdsRecords ? Format.JSON : Format.NDJSON;
    }

    /** Rejects an input that is a single object with the records in an array, and suggests {@code root}. */
    void rejectEnvelope(Field key, boolean declaredAsLines) throws IOException {
        int open = skipSpace(sample.start(), true);
        if (!text.startsWith("{", open)) {
            return;
        }
        int close = endOfValue(open, text.length());
        if (close >= 0 && skipSpace(close, true) < text.length()) {
            return;
        }
        Field root = EnvelopeSearch.findRoot(sample.from(open), key, declaredAsLines);
        if (root != null) {
            String detail = "The input is one JSON object, whose records seem to be in the array "
                    + Problem.quote(root.toString()) + ". Add root=" + root
                    + " to sort those, or an empty root= if the object itself is a record.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("root", root.toString(), "");
        }
    }

    /** Rejects JSON that was mistaken for a table because comments or a Markdown fence precede it. */
    void rejectJsonBelowComments() {
        List<String> lines = text.substring(sample.start())
                .lines()
                .limit(LINES_TO_SEARCH)
                .map(String::strip)
                .toList();
        List<String> above = lines.stream()
                .takeWhile(line -> !OBJECTS.matcher(line).lookingAt())
                .toList();
        List<String> nonBlank = above.stream().filter(line -> !line.isEmpty()).toList();
        if (nonBlank.isEmpty() || above.size() == lines.size()) {
            return;
        }
        Matcher comment = COMMENT.matcher(nonBlank.getFirst());
        boolean fenced = FENCE.matcher(nonBlank.getLast()).lookingAt();
        boolean allComments = nonBlank.stream().map(COMMENT::matcher).allMatch(Matcher::lookingAt);
        if (fenced || (comment.lookingAt() && allComments)) {
            String detail = "The JSON starts on line " + (above.size() + 1) + ", under "
                    + (fenced ? "a Markdown fence" : "a comment")
                    + ". Remove the lines that are not JSON or, if each record is one line, keep them "
                    + (fenced ? "" : "on top with comment=" + comment.group() + " or ")
                    + "at the end with format=ndjson&invalid=last.";
            long line = above.indexOf(nonBlank.getFirst()) + 1L;
            ProblemException problem = ErrorCode.AMBIGUOUS_INPUT.because(detail).atLine(line);
            throw (fenced ? problem : problem.fixedBy("comment", comment.group()))
                    .fixedBy(Map.of("format", "ndjson", "invalid", "last"));
        }
    }

    private int skipSpace(int from, boolean acrossLines) {
        int at = from;
        while (at < text.length()
                && (text.charAt(at) == sample.terminator()
                        ? acrossLines
                        : text.charAt(at) == NdjsonConverter.RECORD_SEPARATOR
                                || " \t\r\n".indexOf(text.charAt(at)) >= 0)) {
            at++;
        }
        return at;
    }

    /** The offset after the bracket that closes the one at {@code open}, or -1 if there is none before the limit. */
    private int endOfValue(int open, int limit) {
        int depth = 0;
        boolean inString = false;
        for (int at = open; at < limit; at++) {
            char character = text.charAt(at);
            if (character == '"') {
                inString = !inString;
            } else if (inString) {
                at += character == '\\' ? 1 : 0;
            } else if (character == '{' || character == '[') {
                depth++;
            } else if ((character == '}' || character == ']') && --depth == 0) {
                return at + 1;
            }
        }
        return -1;
    }
}
