package dev.sortie.record.inference;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.key.Field;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's header and delimiter together: each candidate dialect proposes a header, and the likeliest wins. For
 * example, with {@code by=price} and the lines {@code Report, May}, {@code id;price} and {@code 1;2,50}, only the
 * semicolon yields a row with a cell "price". That row names the columns, and the title above it stays in the header.
 */
final class HeaderSearch {
    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9][0-9.:/ -]*");
    private static final Pattern COMMENT_MARK = Pattern.compile("\\S++[ \t]++");

    /** The line under a header in Markdown and in the output of database clients. */
    private static final Pattern RULE = Pattern.compile("(?=.*---)[-+=|: ]++");

    private final InputSample sample;
    private final Preamble preamble;
    private final List<Dialect> dialects;

    /** The row with the most filled cells in any dialect, which is probably the header if no row has the names. */
    private List<String> fullestRow = List.of();

    private long maxFilled;
    private int maxRows;
    private @Nullable ProblemException error;

    /** A dialect, and the header found when the input is read in that dialect. */
    record Finding(Dialect dialect, Header header) {}

    /** Candidates are ranked by their rows with several cells, then by their column names, then by their header's lines. */
    private record Candidate(Finding finding, int delimitedRows, boolean ambiguous) {
        static final Comparator<Candidate> LIKELIHOOD = Comparator.comparingInt(
                        (Candidate each) -> each.names().size() > 1 ? each.delimitedRows + 1 : 0)
                .thenComparingLong(each -> filled(each.names()))
                .thenComparingInt(each -> each.names().size() > 1 ? each.finding.header.lines() : 0);

        List<String> names() {
            return finding.header.names();
        }
    }

    HeaderSearch(InputSample sample, Preamble preamble, List<Dialect> candidates) {
        this.sample = sample;
        this.preamble = preamble;
        Dialect first = candidates.getFirst();
        this.dialects = candidates.stream()
                .filter(each -> each.equals(first) || sample.text().contains(each.delimiter()))
                .toList();
    }

    /** For an input without column names: the header is only the preamble. */
    Finding withoutNames() {
        Candidate first =
                dialects.size() == 1 ? null : best((rows, dialect) -> inRows(rows, dialect, List.of(), false));
        return new Finding(first == null ? dialects.getFirst() : first.finding().dialect(), headerUpTo(preamble.end()));
    }

    /** Finds a header with all {@code names}. Tries the first rows and last comment, then all rows, then line 1. */
    Finding find(List<Field> names) {
        Candidate found = best((rows, dialect) -> {
            Candidate inRows = inRows(rows, dialect, names, false);
            Candidate comment = inRows == null || names.isEmpty() ? inLastComment(rows, dialect, names) : null;
            return comment != null ? comment : inRows;
        });
        found = found != null ? found : best((rows, dialect) -> inRows(rows, dialect, names, true));
        found = found != null ? found : best((rows, dialect) -> inFirstLine(rows, dialect, names));
        if (found == null) {
            checkWidth(fullestRow);
            return withoutMatch(names);
        }
        if (found.ambiguous()) {
            int line = found.finding().header().lines();
            String detail = "This row may be the header, or data under a header with unnamed columns. Add header="
                    + line + " to keep it on top, or header=" + (line - 1) + " to sort it.";
            ProblemException problem = ErrorCode.AMBIGUOUS_INPUT.because(detail).atInputLine(line);
            throw problem.fixedBy("header", String.valueOf(line), String.valueOf(line - 1));
        }
        return found.finding();
    }

    /** For {@code header=count}. The first row names the columns, unless only a later one contains all {@code names}. */
    Finding firstRows(int count, List<Field> names) {
        Candidate found = best((rows, dialect) -> {
            int delimited = TableShape.of(rows.from(preamble.end(), dialect)).delimitedRows();
            // As text, blank lines count as rows.
            rows.from(preamble.end(), dialect.withFormat(Format.TEXT));
            Header named = Header.NONE;
            int width = 0;
            int end = preamble.end();
            int taken = 0;
            boolean holdsNames = false;
            for (; taken < count && rows.next(); end = rows.end()) {
                List<String> cells = rows.cells();
                width = Math.max(width, cells.size());
                if (!holdsNames && filled(cells) > 0 && (named.names().isEmpty() || holds(cells, names))) {
                    named = named.withNames(cells, rows.content());
                    holdsNames = holds(cells, names);
                }
                taken += taken > 0 || !rows.content().isBlank() ? 1 : 0;
            }
            error = error == null ? rows.error() : error;
            if (taken < count && (rows.error() != null || !sample.whole())) {
                return null;
            }
            List<String> padded = new ArrayList<>(named.names());
            padded.addAll(Collections.nCopies(width - padded.size(), ""));
            Header header = headerUpTo(end);
            header = dialect.format().isJson() ? header : header.withNames(padded, named.namesRow());
            return new Candidate(new Finding(dialect, header), delimited, false);
        });
        if (found == null) {
            String detail = "The " + count + " rows of the header do not end within the first "
                    + sample.text().length() + " bytes.";
            throw error != null && sample.whole() ? error : ErrorCode.INVALID_INPUT.because(detail);
        }
        if (!found.names().isEmpty()) {
            requireColumns(found.names(), names);
        }
        return found.finding();
    }

    private @Nullable Candidate best(BiFunction<SampleRows, Dialect, @Nullable Candidate> search) {
        SampleRows rows = new SampleRows(sample, dialects.getFirst());
        Candidate best = null;
        for (Dialect dialect : dialects) {
            Candidate found = search.apply(rows, dialect);
            if (found != null && (best == null || Candidate.LIKELIHOOD.compare(found, best) > 0)) {
                best = found;
            }
        }
        if (best != null) {
            checkWidth(best.names());
        }
        return best;
    }

    /**
     * The first row that contains {@code names} and has more distinct cells than every row above it, so that a data value
     * is not mistaken for a name. Unless {@code exhaustive}, it skips title rows and stops after {@link TableShape#ROWS}.
     */
    private @Nullable Candidate inRows(SampleRows rows, Dialect dialect, List<Field> names, boolean exhaustive) {
        // Lines split at blanks have no fixed width, so titles cannot be recognised among them.
        TableShape shape = dialect.splitsAtBlanks()
                ? new TableShape(0, false, 0)
                : TableShape.of(rows.from(preamble.end(), dialect));
        rows.from(preamble.end(), dialect);
        long maxAbove = 0;
        for (int row = 0; (exhaustive || row < TableShape.ROWS) && rows.next(); row++) {
            List<String> cells = rows.cells();
            maxRows = Math.max(maxRows, row + 1);
            noteRow(cells, 0);
            long different =
                    cells.stream().filter(cell -> !cell.isEmpty()).distinct().count();
            boolean title = !exhaustive && row < shape.titleRows();
            if (!title && different > (names.isEmpty() ? 0 : maxAbove) && holds(cells, names)) {
                String namesRow = rows.content();
                int end = rows.end();
                boolean underlined = cells.size() > 1
                        && rows.next()
                        && RULE.matcher(rows.content()).matches();
                Header header = headerUpTo(underlined ? rows.end() : end).withNames(cells, namesRow);
                boolean ambiguous = !exhaustive && names.isEmpty() && shape.titleMayBeHeader();
                return new Candidate(new Finding(dialect, header), shape.delimitedRows(), ambiguous);
            }
            maxAbove = Math.max(maxAbove, different);
        }
        error = error == null ? rows.error() : error;
        return null;
    }

    /**
     * The last comment of the preamble, such as VCF's {@code #CHROM POS}, if it is as wide as the next row and contains
     * {@code names}. If {@code names} is empty, a line of prose qualifies only above a row with numbers.
     */
    private @Nullable Candidate inLastComment(SampleRows rows, Dialect dialect, List<Field> names) {
        if (preamble.isEmpty()) {
            return null;
        }
        String line = sample.withoutLineEnd(sample.text().substring(preamble.lastLine(), preamble.end()));
        Matcher mark = COMMENT_MARK.matcher(line);
        boolean spaced = line.length() > 1 && line.charAt(1) == ' ' && mark.lookingAt();
        rows.from(preamble.lastLine() + (spaced ? mark.end() : 0), dialect.withoutComments());
        if (!rows.next() || rows.end() > preamble.end() + 1) {
            return null;
        }
        List<String> cells = rows.cells();
        List<String> below = rows.from(preamble.end(), dialect).next() ? rows.cells() : cells;
        boolean aboveData = below.stream().anyMatch(cell -> NUMBER.matcher(cell).matches());
        if (cells.size() != below.size() || filled(cells) == 0) {
            return null;
        }
        noteRow(cells, 1);
        if (names.isEmpty() ? !aboveData && (Preamble.isProse(line) || cells.size() == 1) : !holds(cells, names)) {
            return null;
        }
        Header header = headerUpTo(preamble.end()).withNames(cells, line);
        int delimitedRows = TableShape.of(rows.from(preamble.end(), dialect)).delimitedRows() + 1;
        return new Candidate(new Finding(dialect, header), delimitedRows, false);
    }

    /** What looked like a preamble may be a header such as {@code #,name} above rows that start with {@code #}. */
    private @Nullable Candidate inFirstLine(SampleRows rows, Dialect dialect, List<Field> names) {
        if (preamble.isEmpty() || !rows.from(sample.start(), dialect).next() || Preamble.isProse(rows.content())) {
            return null;
        }
        Header header = sample.headerUpTo(rows.end(), false).withNames(rows.cells(), rows.content());
        boolean found = !names.isEmpty() && holds(header.names(), names);
        return found ? new Candidate(new Finding(dialect, header), 0, false) : null;
    }

    /** Called when no header was found. Accepts an input without records, and throws the most helpful error for any other. */
    private Finding withoutMatch(List<Field> names) {
        new JsonSniffer(sample).rejectJsonBelowComments();
        if (error != null && fullestRow.size() <= 1) {
            throw error;
        }
        if (maxRows <= 1 && error == null && sample.whole() && (preamble.isEmpty() || maxRows == 0)) {
            int end = maxRows == 0 ? preamble.end() : sample.text().length();
            return new Finding(dialects.getFirst(), headerUpTo(end).withNames(fullestRow, null));
        }
        if (names.isEmpty() || fullestRow.isEmpty()) {
            String detail = "No header was found in the first " + sample.text().length()
                    + " bytes. It may take up to 4 MiB, if max-record-size allows that. Add header=false if there is none.";
            throw ErrorCode.INVALID_INPUT.because(detail).fixedBy("header", "false");
        }
        requireColumns(fullestRow, names);
        throw ErrorCode.AMBIGUOUS_INPUT.because("The row that holds the names in by has no more cells than a row above"
                + " it, so it may be data. If it is the header, add header=N, where N counts the rows down to it.");
    }

    /** Makes {@code cells} the {@link #fullestRow} if {@code filled(cells) + bonus} exceeds the maximum so far. */
    private void noteRow(List<String> cells, int bonus) {
        if (filled(cells) + bonus > maxFilled) {
            maxFilled = filled(cells);
            fullestRow = cells;
        }
    }

    private static void requireColumns(List<String> columns, List<Field> names) {
        for (Field name : names) {
            if (!holds(columns, List.of(name))) {
                throw Layout.noSuchField(name, columns);
            }
        }
    }

    private static void checkWidth(List<String> names) {
        int max = SampleRows.MAX_COLUMNS;
        if (names.size() > max) {
            String detail = "The header has more than " + max + " columns. Add header=false if it is a row of data.";
            throw ErrorCode.INVALID_INPUT.because(detail).pastLimit(max).fixedBy("header", "false");
        }
    }

    private Header headerUpTo(int end) {
        return sample.headerUpTo(end, preamble.refusesComments());
    }

    private static boolean holds(List<String> cells, List<Field> names) {
        Header header = Header.of(cells);
        return names.stream().allMatch(name -> header.columnNamed(name) >= 0);
    }

    private static long filled(List<String> cells) {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
}
