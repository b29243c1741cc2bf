package dev.sortie.record.reader;

import dev.sortie.record.format.Columns;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.format.RowScanner;
import dev.sortie.record.format.csv.CsvScanner;
import dev.sortie.record.format.json.JsonScanner;
import dev.sortie.record.format.json.NdjsonConverter;
import dev.sortie.record.format.text.TextScanner;
import dev.sortie.record.key.Field;
import java.io.InputStream;
import java.util.List;

/** Chooses the scanner for a dialect. A new input format gets its case here. */
public final class Scanners {
    private Scanners() {}

    public static RecordScanner forFields(Dialect dialect, Header header, List<Field> fields) {
        return dialect.format().isJson()
                ? new JsonScanner(dialect, header, fields)
                : forColumns(dialect, header, fields);
    }

    /** A scanner for reading all cells of a row through {@link RowScanner#cells}. */
    public static RowScanner forCells(Dialect dialect) {
        return forColumns(dialect, Header.NONE, List.of(Field.WHOLE_RECORD));
    }

    private static RowScanner forColumns(Dialect dialect, Header header, List<Field> fields) {
        List<Columns> columns = fields.stream().map(header::columnsOf).toList();
        return dialect.splitsAtBlanks()
                ? new TextScanner(dialect, header, columns)
                : new CsvScanner(dialect, header, columns);
    }

    /** Converts JSON to NDJSON, which is what its scanner reads. Other formats are returned unchanged. */
    public static InputStream prepare(InputStream input, Dialect dialect) {
        return dialect.format() == Format.JSON ? new NdjsonConverter(input, dialect.rootPath()) : input;
    }
}
