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

/** Finds a table's header in the sample, and with it the delimiter, by trying each dialect that the table may have. */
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

    private long mostFilled;
    private int mostRows;
    private @Nullable ProblemException error;

    /** A dialect, and the header that the input has in it. */
    record Finding(Dialect dialect, Header header) {}

    /** The right delimiter is in the most rows, and among equals gives the header the most names. */
    private record Candidate(Finding finding, int delimitedRows, boolean needsConfirming) {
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
        this.dialects = candidates.stream()
                .filter(each ->
                        each.equals(candidates.getFirst()) || sample.text().contains(each.delimiter()))
                .toList();
    }

    /** For an input in which no row names the columns. */
    Finding withoutNames() {
        Candidate first =
                dialects.size() == 1 ? null : best((rows, dialect) -> inRows(rows, dialect, List.of(), false));
        return new Finding(first == null ? dialects.getFirst() : first.finding().dialect(), headerUpTo(preamble.end()));
    }

    /** For an input with a header somewhere in the sample, which holds all these names. */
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
        if (found.needsConfirming()) {
            throw titleOrHeader(found.finding().header().lines());
        }
        return found.finding();
    }

    /** For a header of so many rows. The first names the columns, unless only a later one holds these names. */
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
            Header header = dialect.format().isJson()
                    ? headerUpTo(end)
                    : headerUpTo(end).withNames(padded, named.namesRow());
            return new Candidate(new Finding(dialect, header), delimited, false);
        });
        if (found == null) {
            throw error != null && sample.whole()
                    ? error
                    : ErrorCode.INVALID_INPUT.because(
                            "The " + count + " rows of the header do not end within the first "
                                    + sample.text().length() + " bytes.");
        }
        List<String> columns = found.names();
        if (!columns.isEmpty() && !holds(columns, names)) {
            throw noSuchColumn(columns, names);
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
        if (best == null) {
            return null;
        }
        checkWidth(best.names());
        return best;
    }

    /**
     * The first row that holds the names and has more different cells than each row above it, so that a value in the data is
     * not taken for a name. The usual search passes over titles and ends early; the exhaustive one does neither.
     */
    private @Nullable Candidate inRows(SampleRows rows, Dialect dialect, List<Field> names, boolean exhaustive) {
        // Whole lines of text have no columns by which a title could be told.
        TableShape shape = dialect.splitsAtBlanks()
                ? new TableShape(0, false, 0)
                : TableShape.of(rows.from(preamble.end(), dialect));
        rows.from(preamble.end(), dialect);
        long mostAbove = 0;
        for (int row = 0; (exhaustive || row < TableShape.ROWS) && rows.next(); row++) {
            List<String> cells = rows.cells();
            mostRows = Math.max(mostRows, row + 1);
            noteRow(cells, 0);
            long different =
                    cells.stream().filter(cell -> !cell.isEmpty()).distinct().count();
            boolean title = !exhaustive && row < shape.titleRows();
            if (!title && different > (names.isEmpty() ? 0 : mostAbove) && holds(cells, names)) {
                String namesRow = rows.content();
                int end = rows.end();
                boolean underlined = cells.size() > 1
                        && rows.next()
                        && RULE.matcher(rows.content()).matches();
                Header header = headerUpTo(underlined ? rows.end() : end).withNames(cells, namesRow);
                return new Candidate(
                        new Finding(dialect, header),
                        shape.delimitedRows(),
                        !exhaustive && names.isEmpty() && shape.titleMayBeHeader());
            }
            mostAbove = Math.max(mostAbove, different);
        }
        error = error == null ? rows.error() : error;
        return null;
    }

    /**
     * The last line of the preamble, if it has the width of the first row below it and holds the names. With no names to go
     * by, it must not be prose above a row that could be the header itself.
     */
    private @Nullable Candidate inLastComment(SampleRows rows, Dialect dialect, List<Field> names) {
        if (preamble.isEmpty()) {
            return null;
        }
        String line = sample.withoutLineEnd(sample.text().substring(preamble.lastLine(), preamble.end()));
        Matcher mark = COMMENT_MARK.matcher(line);
        boolean spaced = line.length() > 1 && line.charAt(1) == ' ' && mark.lookingAt();
        if (!rows.from(preamble.lastLine() + (spaced ? mark.end() : 0), dialect.withoutComments())
                        .next()
                || rows.end() > preamble.end() + 1) {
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
        return new Candidate(
                new Finding(dialect, headerUpTo(preamble.end()).withNames(cells, line)),
                TableShape.of(rows.from(preamble.end(), dialect)).delimitedRows() + 1,
                false);
    }

    /** What looked like a preamble may be a header such as {@code #,name} above rows that start with {@code #}. */
    private @Nullable Candidate inFirstLine(SampleRows rows, Dialect dialect, List<Field> names) {
        if (preamble.isEmpty() || !rows.from(sample.start(), dialect).next() || Preamble.isProse(rows.content())) {
            return null;
        }
        Header header = sample.headerUpTo(rows.end(), false).withNames(rows.cells(), rows.content());
        return !names.isEmpty() && holds(header.names(), names)
                ? new Candidate(new Finding(dialect, header), 0, false)
                : null;
    }

    /** An input with no records has nothing to be wrong about; any other is refused. */
    private Finding withoutMatch(List<Field> names) {
        new JsonSniffer(sample).rejectJsonBelowComments();
        if (error != null && fullestRow.size() <= 1) {
            throw error;
        }
        if (mostRows <= 1 && error == null && sample.whole() && (preamble.isEmpty() || mostRows == 0)) {
            int end = mostRows == 0 ? preamble.end() : sample.text().length();
            return new Finding(dialects.getFirst(), headerUpTo(end).withNames(fullestRow, null));
        }
        if (names.isEmpty() || fullestRow.isEmpty()) {
            throw ErrorCode.INVALID_INPUT
                    .because(
                            "No header was found in the first " + sample.text().length()
                                    + " bytes. It may take up to 4 MiB, if max-record-size allows that. Add header=false if there is none.")
                    .fixedBy("header", "false");
        }
        throw holds(fullestRow, names)
                ? ErrorCode.AMBIGUOUS_INPUT.because(
                        "The row that holds the names in by has no more cells than a row above it,"
                                + " so it may be data. If it is the header, add header=N, where N counts the rows down to it.")
                : noSuchColumn(fullestRow, names);
    }

    /** Takes a row for the fullest if, with this bonus, it has more filled cells than any before. */
    private void noteRow(List<String> cells, int bonus) {
        if (filled(cells) + bonus > mostFilled) {
            mostFilled = filled(cells);
            fullestRow = cells;
        }
    }

    private static ProblemException titleOrHeader(int lines) {
        return ErrorCode.AMBIGUOUS_INPUT
                .because("This row may be the header, or data under a header with unnamed columns. Add header=" + lines
                        + " to keep it on top, or header=" + (lines - 1) + " to sort it.")
                .atInputLine(lines)
                .fixedBy("header", String.valueOf(lines))
                .fixedBy("header", String.valueOf(lines - 1));
    }

    private static ProblemException noSuchColumn(List<String> columns, List<Field> names) {
        Field missing = names.stream()
                .filter(name -> !holds(columns, List.of(name)))
                .findFirst()
                .orElseThrow();
        return Layout.noSuchField(missing, columns);
    }

    private static void checkWidth(List<String> names) {
        if (names.size() > SampleRows.MAX_COLUMNS) {
            throw ErrorCode.INVALID_INPUT
                    .because("The header has more than " + SampleRows.MAX_COLUMNS
                            + " columns. Add header=false if it is a row of data.")
                    .pastLimit(SampleRows.MAX_COLUMNS)
                    .fixedBy("header", "false");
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
