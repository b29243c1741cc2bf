package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Columns;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Header;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.SortKey;
import dev.sortie.record.key.Value;
import dev.sortie.record.value.Placeholders;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;

/** Once the key types are known, rejects an input whose header looks like data, or whose first record like a header. */
record HeaderCheck(InputSample sample, Dialect dialect, Header header) {

    /** Rejects a header whose key cell parses as a value. Keys given by name are exempt: the name proves the header. */
    void rejectDataAsHeader(SortKey key) {
        Field field = key.spec().field();
        boolean onlyColumn = field.isWholeRecord() && header.names().size() == 1;
        int number = onlyColumn ? 0 : Columns.numberedBy(field).first();
        if (number < 0 || number >= header.names().size()) {
            return;
        }
        String cell = header.names().get(Math.max(0, header.columnsOf(field).first()));
        if (key.reads(valueOf(cell))) {
            String detail = "This row was taken for the header, but its " + Problem.quote(cell) + " is a value like"
                    + " those below it. Add header=false to sort it with them, or header=true to keep it on top.";
            ProblemException error = ErrorCode.AMBIGUOUS_INPUT.because(detail);
            throw error.atInputLine(header.lines()).fixedBy("header", "false", "true");
        }
    }

    /** Rejects text that starts like the output of df or ps: a row without digits, with a word above a key's value. */
    void rejectHeaderAsData(SortKey key) {
        int column = Columns.numberedBy(key.spec().field()).first();
        if (column < 0 || key.type().takesAnyText()) {
            return;
        }
        SampleRows rows = new SampleRows(sample, dialect).from(header.text().length(), dialect);
        if (!rows.next() || rows.content().chars().anyMatch(Character::isDigit)) {
            return;
        }
        List<String> first = rows.cells();
        boolean isTable = first.size() > 2
                || !(dialect.splitsAtBlanks() || dialect.delimiter().equals(Dialect.TAB));
        if (!isTable
                || column >= first.size()
                || Placeholders.isKnown(first.get(column))
                || key.reads(valueOf(first.get(column)))
                || !rows.next()) {
            return;
        }
        List<String> second = rows.cells();
        if (column < second.size() && key.reads(valueOf(second.get(column)))) {
            String detail = "This line has " + Problem.quote(first.get(column)) + " where the next has a value, so it"
                    + " may be a header. Add header=true to keep it on top, or header=false to sort it.";
            ProblemException error = ErrorCode.AMBIGUOUS_INPUT.because(detail);
            throw error.atInputLine(header.lines() + 1L).fixedBy("header", "true", "false");
        }
    }

    /** Rejects a later part if a row above its header looks like data, because such rows are left out of the result. */
    void rejectDataAsTitle(Header first) {
        SampleRows rows = new SampleRows(sample, dialect).from(sample.start(), dialect);
        int columns = header.names().size();
        while (columns > 1 && rows.next() && rows.end() < header.text().length()) {
            List<String> cells = rows.cells();
            String row = rows.content();
            boolean likeData = cells.size() == columns && !cells.getLast().isEmpty();
            if (likeData
                    && !row.startsWith(Header.COMMENT_PREFIX)
                    && !first.text().contains(row)) {
                throw ErrorCode.AMBIGUOUS_INPUT.because("The row " + Problem.quote(dialect.decode(row)) + " stands"
                        + " above the header, and the first input has no such row. Remove it, or move it below.");
            }
        }
    }

    private static Value valueOf(String cell) {
        byte[] bytes = cell.getBytes(UTF_8);
        Value value = new Value();
        value.set(Value.Kind.TEXT, bytes, 0, bytes.length);
        return value;
    }
}
