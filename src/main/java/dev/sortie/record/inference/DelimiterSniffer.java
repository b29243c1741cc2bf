package dev.sortie.record.inference;

import dev.sortie.record.format.Columns;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.key.Field;
import dev.sortie.runtime.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Infers the field delimiter from the first {@code lines} of an input, when no header is known. */
record DelimiterSniffer(List<String> lines) {
    /** The delimiters that are recognised without being declared. */
    static final List<String> DELIMITERS = List.of(",", ";", Dialect.TAB, "|");

    /** Text in which punctuation is not a delimiter: quotes, brackets, fractions of a second and thousands separators. */
    private static final Pattern NOT_DELIMITING = Pattern.compile(String.join(
            "|",
            "\"[^\"]*+\"",
            "\\([^()\\n]*+\\)",
            "\\[[^\\[\\]\\n]*+\\]",
            ":\\d\\d,\\d{3,9}(?= )", // The fraction of a second, as log4j and Python write it.
            "(?<!\\S)\\d{1,3}(,\\d{3}){1,6}(\\.\\d+)?(?= )", // Thousands, in a number that is followed by a space
            "(?<= )\\d{1,3}(,\\d{3}){1,6}(?![,\\d])")); // or follows one.

    /** The count that {@code uniq -c} puts before each line. */
    private static final Pattern COUNTED = Pattern.compile("(?=.{7} ) ++\\d++ ");

    private static final int HEADER_LINES = 20;

    /** Whether all lines except titles and notes have the same number of tabs, and some tab is between two fields. */
    boolean hasEvenTabs() {
        List<String> rows = rowsContaining(Dialect.TAB, lines);
        return rows.stream().map(DelimiterSniffer::tabs).distinct().count() == 1
                && rows.stream().anyMatch(row -> row.strip().contains(Dialect.TAB));
    }

    private static long tabs(String line) {
        return line.chars().filter(character -> character == '\t').count();
    }

    /** The first of {@link #DELIMITERS} that occurs in every line except titles and notes. */
    Optional<String> commonDelimiter() {
        String masked = NOT_DELIMITING.matcher(String.join("\n", lines)).replaceAll("_");
        List<String> bare = masked.lines().toList();
        return DELIMITERS.stream()
                .filter(delimiter -> !rowsContaining(delimiter, bare).isEmpty())
                .findFirst();
    }

    /** The longest run of lines with {@code delimiter}, if it has most lines and at most one other line matches. */
    private static List<String> rowsContaining(String delimiter, List<String> lines) {
        List<String> longest = List.of();
        int holders = 0;
        for (int start = 0, end = 0; end < lines.size(); end++) {
            if (lines.get(end).contains(delimiter)) {
                holders++;
                longest = end + 1 - start > longest.size() ? lines.subList(start, end + 1) : longest;
            } else {
                start = end + 1;
            }
        }
        return 2 * longest.size() > lines.size() && holders - longest.size() <= 1 ? longest : List.of();
    }

    /** Whether {@code field} looks like a column number or range, but is the name of a column, such as {@code 2024}. */
    boolean hasColumnNamed(Field field) {
        Columns columns = Columns.numberedBy(field);
        return lines.stream()
                .limit(HEADER_LINES)
                .filter(line -> line.contains(field.name()))
                .map(line -> Stream.of(line.split("[,;\t|]", SampleRows.MAX_COLUMNS))
                        .map(cell -> cell.replace("\"", "").strip())
                        .toList())
                .anyMatch(cells -> cells.size() > 1
                        && cells.contains(field.name())
                        && (columns.isRange() || columns.first() >= cells.size()));
    }

    /**
     * Chooses tabs or blanks for text whose keys are field numbers up to {@code lastField}, and rejects text that could be
     * split in two ways. A first line without tabs is a title only if {@code hasHeader}; a last one a note only if {@code
     * hasFooter}.
     */
    String forText(int lastField, boolean declaredAsText, boolean hasHeader, boolean hasFooter) {
        boolean even = hasEvenTabs();
        Predicate<String> needsBlanks =
                line -> tabs(line) + 1 < lastField || COUNTED.matcher(line).lookingAt();
        if (even && lines.stream().allMatch(needsBlanks)) {
            return Dialect.BLANKS;
        }
        if (even
                && (hasHeader || lines.getFirst().contains(Dialect.TAB))
                && (hasFooter || lines.getLast().contains(Dialect.TAB))) {
            return Dialect.TAB;
        }
        String delimiter = declaredAsText ? "" : commonDelimiter().orElse("");
        boolean tabs = isInMostLines(Dialect.TAB);
        if (tabs && lines.stream().anyMatch(line -> shiftsAtBlanks(line, lastField, even))) {
            String detail = "The first lines are not evenly separated by tabs, so it is not clear what the field"
                    + " numbers count. Add delimiter=tab, or delimiter=blanks for fields separated by either.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("delimiter", "tab", "blanks");
        }
        if (!tabs && !delimiter.isEmpty()) {
            String detail = "The first lines hold \"" + delimiter + "\", so it is not clear what the column numbers"
                    + " count. Add format=csv for cells (with header=false if the first row is data), or"
                    + " format=text for fields separated by blanks.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("format", "csv", "text");
        }
        return Dialect.BLANKS;
    }

    /**
     * Rejects a table that is about to be read as text, if ignoring its quotes would change a key: when a quoted cell up
     * to {@code lastField} contains the delimiter or a line break, or when that field is mostly quoted.
     */
    void rejectQuotedCells(String delimiter, int lastField) {
        String separator = delimiter.equals(Dialect.BLANKS) ? Dialect.TAB : delimiter;
        if (!isInMostLines(separator)) {
            return;
        }
        List<String[]> rows = lines.stream()
                .filter(line -> line.contains("\""))
                .map(line -> line.split(Pattern.quote(separator), lastField + 1))
                .toList();
        boolean tabs = separator.equals(Dialect.TAB);
        boolean spansCells = rows.stream()
                .flatMap(cells -> Stream.of(cells).limit(lastField))
                .anyMatch(cell -> cell.startsWith("\"") && cell.indexOf('"', 1) < 0);
        long quotedKeys = rows.stream()
                .filter(cells -> cells.length >= lastField && cells[lastField - 1].matches("\"[^\"]*\""))
                .count();
        if ((spansCells && !(tabs && hasEvenTabs())) || 2 * quotedKeys > lines.size()) {
            String format = tabs ? "tsv" : "csv";
            String detail = "The first lines have cells in quotes. Add format=" + format + " to read them as such (with"
                    + " header=false if the first row is data), or format=text if quotes are ordinary characters.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("format", format, "text");
        }
    }

    private boolean isInMostLines(String delimiter) {
        return 2 * lines.stream().filter(line -> line.contains(delimiter)).count() > lines.size();
    }

    /** Whether blanks and tabs would number the first {@code cells} fields differently. Uneven tabs may be mere alignment. */
    private static boolean shiftsAtBlanks(String line, int cells, boolean evenTabs) {
        return line.strip().contains(Dialect.TAB)
                && Stream.of(line.split(Dialect.TAB, cells + 1))
                        .limit(cells)
                        .anyMatch(cell -> cell.strip().contains(" ") || (evenTabs && cell.isEmpty()));
    }
}
