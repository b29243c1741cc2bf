package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rejects a table that ends with a total, perhaps above footnotes. Sorted, the total would pass for a record. */
final class TotalCheck {
    static final int TAIL = 8 << 10;
    private static final int MAX_NOTES = 10;

    private static final Pattern LABEL = Pattern.compile(
            "(?iu)((grand|overall) )?(totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|total (g.n.ral|general|geral)|totale"
                    + "|totaal|eindtotaal|suma|summa|razem|итого|合计|总计|合計|総計)( (\\(.*|for .*|revenue|sales|amount|due|cost))? ?:?");

    /** Labels of the summary rows that may accompany a total. They count towards the suggested footer. */
    private static final Pattern SUMMARY =
            Pattern.compile("(?i)(sub-?total|average|avg|mean|median|min|max|count|vat|tax) ?:?");

    /** How psql and sqlcmd end a result. */
    private static final Pattern ROW_COUNT = Pattern.compile("\\(\\d+ rows?( affected)?\\)");

    /** Matches a cell that starts with a letter and has no digit outside parentheses, so not {@code 1.2G}. */
    private static final Pattern WORDS = Pattern.compile("\\p{L}[^\\d(]*+(\\(.*)?");

    private final Dialect dialect;

    /** The last {@link #TAIL} bytes so far, as an ISO-8859-1 string. */
    private String tail = "";

    TotalCheck(Dialect dialect) {
        this.dialect = dialect;
    }

    void add(Block block) {
        int from = Math.max(0, block.length() - TAIL);
        String joined = tail + new String(block.bytes(), from, block.length() - from, ISO_8859_1);
        tail = joined.substring(Math.max(0, joined.length() - TAIL));
    }

    /** Call after the last block. A label that earlier rows have too is a category, as in {@code sex=Total}. */
    void check() {
        List<String> lines = List.of(tail.split(Character.toString(dialect.terminator())));
        List<String> wholeLines = lines.subList(tail.length() < TAIL ? 0 : Math.min(1, lines.size()), lines.size());
        List<String> rows = lastRows(wholeLines).limit(MAX_NOTES + 2).toList();
        int footer = 0;
        for (int index = 0; index < rows.size() - 1 && index <= MAX_NOTES; index++) {
            String row = rows.get(index);
            String label = label(row);
            if (ROW_COUNT.matcher(row).matches()) {
                footer = index + 1;
            } else if (LABEL.matcher(label).matches() && row.chars().anyMatch(Character::isDigit)) {
                if (lastRows(wholeLines).skip(index + 1L).map(this::label).anyMatch(label::equals)) {
                    break;
                }
                footer = index + 1;
            } else if (SUMMARY.matcher(label).matches()) {
                footer = footer == 0 ? 0 : index + 1;
            } else if (footer > 0 || cells(row).size() > 1) {
                break;
            }
        }
        if (footer > 0) {
            String detail = "The row " + Problem.quote(rows.get(footer - 1)) + " near the end looks like a total."
                    + " Add footer=" + footer + " to keep it at the bottom, or footer=0 to sort it with the rest.";
            throw ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("footer", String.valueOf(footer), "0");
        }
    }

    /** The lines that are neither blank nor comments, last first. */
    private Stream<String> lastRows(List<String> lines) {
        return lines.reversed().stream()
                .filter(row -> !dialect.isBlankRow(row))
                .filter(row -> dialect.comment() == null || !row.startsWith(dialect.comment()))
                .map(row -> dialect.decode(row).strip());
    }

    /** The row's first text cell. In blank-separated text, all its text fields, so that {@code Grand Total} is one label. */
    private String label(String row) {
        Stream<String> words =
                cells(row).stream().filter(cell -> WORDS.matcher(cell).matches());
        return words.limit(dialect.splitsAtBlanks() ? Long.MAX_VALUE : 1).collect(Collectors.joining(" "));
    }

    /** The cells that are not empty. Quoted delimiters are not honoured, which is precise enough for finding a label. */
    private List<String> cells(String row) {
        String delimiter = dialect.splitsAtBlanks() ? "[ \t]+" : Pattern.quote(dialect.decode(dialect.delimiter()));
        boolean oneQuotedCell = row.startsWith("\"") && dialect.isBlankRow(row.substring(row.indexOf('"', 1) + 1));
        return Stream.of(oneQuotedCell ? new String[] {row} : row.split(delimiter))
                .map(cell -> cell.replace("\"", "").strip())
                .filter(cell -> !cell.isEmpty())
                .toList();
    }
}
