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
import java.util.List;

/** Refuses an input whose header, once the types of its keys are known, seems to have been told wrongly from its data. */
final class HeaderCheck {
    private final InputSample sample;
    private final Dialect dialect;
    private final Header header;

    HeaderCheck(InputSample sample, Dialect dialect, Header header) {
        this.sample = sample;
        this.dialect = dialect;
        this.header = header;
    }

    /** A key that goes by a column's name has shown that there is a header. */
    void rejectDataAsHeader(SortKey key) {
        Field field = key.spec().field();
        int number = field.isWholeRecord() && header.names().size() == 1
                ? 0
                : Columns.numberedBy(field).first();
        if (number < 0 || number >= header.names().size()) {
            return;
        }
        String cell = header.names().get(Math.max(0, header.columnsOf(field).first()));
        if (key.reads(valueOf(cell))) {
            throw ErrorCode.AMBIGUOUS_INPUT
                    .because("This row was taken for the header, but its " + Problem.quote(cell)
                            + " is a value like those"
                            + " below it. Add header=false to sort it with them, or header=true to keep it on top.")
                    .atInputLine(header.lines())
                    .fixedBy("header", "false")
                    .fixedBy("header", "true");
        }
    }

    /** For text: a first row of three or more fields and no digit, whose key is a word above a value, as df and ps print it. */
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
            throw ErrorCode.AMBIGUOUS_INPUT
                    .because("This line has " + Problem.quote(first.get(column))
                            + " where the next has a value, so it may"
                            + " be a header. Add header=true to keep it on top, or header=false to sort it.")
                    .atInputLine(header.lines() + 1L)
                    .fixedBy("header", "true")
                    .fixedBy("header", "false");
        }
    }

    /** The titles of a later part are left out of the result, so none of them may be a record. */
    void rejectDataAsTitle(Header first) {
        SampleRows rows = new SampleRows(sample, dialect).from(sample.start(), dialect);
        while (header.names().size() > 1
                && rows.next()
                && rows.end() < header.text().length()) {
            List<String> cells = rows.cells();
            boolean likeData =
                    cells.size() == header.names().size() && !cells.getLast().isEmpty();
            if (likeData
                    && !rows.content().startsWith(Header.COMMENT_PREFIX)
                    && !first.text().contains(rows.content())) {
                throw ErrorCode.AMBIGUOUS_INPUT.because(
                        "The row " + Problem.quote(dialect.decode(rows.content()))
                                + " stands above the header, and the first input has no such row. Remove it, or move it below.");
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
