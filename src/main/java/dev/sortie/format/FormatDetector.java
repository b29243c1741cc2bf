package dev.sortie.format;

import dev.sortie.key.Field;
import dev.sortie.problem.Category;
import java.util.List;
import java.util.regex.Pattern;

/** Tells an input's format from its opening, and refuses an opening that would be misread. */
final class FormatDetector {
    private static final int LINES_TO_COMPARE = 1000;

    private static final Pattern FENCE = Pattern.compile("```|~~~");
    private static final Pattern COMMENT = Pattern.compile("#|//|/\\*|--");
    private static final Pattern JSON_START = Pattern.compile("(\\[\\s*)?\\{\\s*(\"|$)|\\[$");

    private final Opening opening;
    private final String text;

    FormatDetector(Opening opening) {
        this.opening = opening;
        this.text = opening.text();
    }

    /** The format that the request, its media type or else these bytes call for. */
    Format detect(ReadOptions options, String mediaType) {
        if (options.format() != null) {
            return options.format();
        }
        for (Format format : Format.values()) {
            if (format.mediaType().equals(mediaType)) {
                return format;
            }
        }
        List<Field> fields = options.fields();
        int first = skipAny(" \t\r\n", opening.mark().length());
        if (!fields.isEmpty() || mediaType.equals("application/json")) {
            if (text.startsWith("[", first)) {
                return Format.JSON;
            }
            if (text.startsWith("{", first)) {
                return fillsItsLine(first) ? Format.NDJSON : Format.JSON;
            }
        }
        if (fields.stream().anyMatch(field -> field.columnNumber() == 0)) {
            return Format.CSV;
        }
        if (!fields.isEmpty() && options.delimiter() == null) {
            refuseIfDelimited();
        }
        return Format.TEXT;
    }

    /** Refuses JSON that was taken for a table because comments, or a Markdown fence and any prose, stand above it. */
    void refuseIfJsonUnderRemark() {
        List<String> lines = text.substring(opening.mark().length())
                .lines()
                .limit(LINES_TO_COMPARE)
                .map(String::strip)
                .toList();
        List<String> above = lines.stream()
                .takeWhile(line -> !JSON_START.matcher(line).lookingAt())
                .toList();
        List<String> remarks = above.stream().filter(line -> !line.isEmpty()).toList();
        if (remarks.isEmpty() || above.size() == lines.size()) {
            return;
        }
        boolean fenced = FENCE.matcher(remarks.getLast()).lookingAt();
        if (fenced || remarks.stream().allMatch(line -> COMMENT.matcher(line).lookingAt())) {
            throw Category.BAD_DATA
                    .because(
                            "The JSON starts on line " + (above.size() + 1) + ", under "
                                    + (fenced ? "a Markdown fence" : "a comment")
                                    + ". Remove the lines that are not JSON or, if each record is one line, keep them at the end with format=ndjson&invalid=last.")
                    .atLine(above.indexOf(remarks.getFirst()) + 1L);
        }
    }

    private int skipAny(String characters, int from) {
        int at = from;
        while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    /** Whether the object that opens here closes at the end of its line. One that outlasts the opening is taken to. */
    private boolean fillsItsLine(int brace) {
        char terminator = opening.lineEnd().charAt(opening.lineEnd().length() - 1);
        int depth = 0;
        boolean inString = false;
        for (int at = brace; at < text.length(); at++) {
            char character = text.charAt(at);
            if (character == terminator) {
                return false;
            } else if (character == '"') {
                inString = !inString;
            } else if (inString) {
                at += character == '\\' ? 1 : 0;
            } else if (character == '{') {
                depth++;
            } else if (character == '}' && --depth == 0) {
                int next = skipAny(terminator == '\r' ? " \t" : " \t\r", at + 1);
                return next == text.length() || text.charAt(next) == terminator;
            }
        }
        return !opening.whole();
    }

    private void refuseIfDelimited() {
        String wholeLines = opening.whole() ? text : text.substring(0, text.lastIndexOf(opening.lineEnd()) + 1);
        List<String> lines = wholeLines
                .lines()
                .filter(line -> !line.isBlank())
                .limit(LINES_TO_COMPARE)
                .toList();
        for (String delimiter : List.of(",", ";", "|")) {
            if (!lines.isEmpty() && lines.stream().allMatch(line -> line.contains(delimiter))) {
                throw Category.BAD_DATA.because(
                        "Every opening line holds \"" + delimiter + "\", so it is not clear what"
                                + " the column numbers count. Add format=csv for cells (with header=false if the first row is"
                                + " data), or format=text for fields parted by blanks.");
            }
        }
    }
}
