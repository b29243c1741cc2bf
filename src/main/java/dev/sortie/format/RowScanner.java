package dev.sortie.format;

import dev.sortie.key.Field;
import java.util.List;
import java.util.stream.IntStream;

/** A scanner of records that are rows of cells, separated by a delimiter or by blanks. */
abstract sealed class RowScanner extends RecordScanner permits CellScanner, LineScanner {
    final Dialect dialect;

    RowScanner(Dialect dialect, Header header, int keys) {
        super(dialect, header, keys);
        this.dialect = dialect;
    }

    static RowScanner forColumns(Dialect dialect, Header header, List<Field> fields) {
        List<Columns> columns = fields.stream().map(header::columnsOf).toList();
        return dialect.splitsAtBlanks()
                ? new LineScanner(dialect, header, columns)
                : new CellScanner(dialect, header, columns);
    }

    /** A scanner that has no keys to find, and is asked for {@link #cells} instead. */
    static RowScanner forCells(Dialect dialect) {
        return forColumns(dialect, Header.NONE, List.of(Field.WHOLE_RECORD));
    }

    /** The text of the first cells of the last row, up to so many. The scanner must have been made with a key. */
    abstract List<String> cells(int most);

    @Override
    final List<String> fieldNames(int most) {
        return IntStream.rangeClosed(1, cells(most).size())
                .mapToObj(String::valueOf)
                .toList();
    }
}
