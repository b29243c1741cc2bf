package dev.sortie.format;

import dev.sortie.key.Field;
import java.util.List;

/** A scanner of records that are rows of cells, parted by a delimiter or by blanks. */
abstract sealed class RowScanner extends RecordScanner permits CellScanner, LineScanner {
    RowScanner(Dialect dialect, int keys) {
        super(dialect, keys);
    }

    static RowScanner forColumns(Dialect dialect, Header header, List<Field> fields) {
        int[] columns = fields.stream()
                .mapToInt(field -> field.isWholeRecord() ? -1 : header.columnOf(field))
                .toArray();
        return dialect.delimiter() == Dialect.BLANKS
                ? new LineScanner(dialect, columns)
                : new CellScanner(
                        dialect,
                        columns,
                        dialect.format().isTable() ? header.names().size() : 0);
    }

    /** The text of the first cells of the last row, up to so many. The scanner must have been made with a key. */
    abstract List<String> cells(int most);
}
