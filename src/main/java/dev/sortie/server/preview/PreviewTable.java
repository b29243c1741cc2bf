package dev.sortie.server.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.Value;
import dev.sortie.record.reader.BlockReader;
import dev.sortie.record.reader.KeyExtractor;
import dev.sortie.record.reader.Scanners;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits records into cells under common columns, with the same scanners as a sort. */
public final class PreviewTable {
    /** The number of rows in a preview. */
    public static final int ROWS = 100;

    private static final int MAX_COLUMNS = 1000;
    private static final int MAX_CELL_LENGTH = 500;

    private final Layout layout;
    private final List<Field> fields = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private boolean someHaveNoFields;

    /** A field to sort by. {@code name} is its label, empty for the whole record; {@code by} is its syntax as a key. */
    public record Column(String name, String by) {}

    /** A record: a cell for each column, null for no value. One that cannot be read has only its {@code invalid} text. */
    public record Row(
            List<@Nullable String> cells,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String invalid) {}

    /** Finds the columns in {@code text}, which holds complete records and no header. */
    public PreviewTable(Layout layout, byte[] text) throws IOException {
        this.layout = layout;
        List<String> names = layout.header().names();
        Set<String> seen = new LinkedHashSet<>();
        scan(text, List.of(Field.WHOLE_RECORD), Integer.MAX_VALUE, record -> {
            if (record.error == null && seen.size() < MAX_COLUMNS && names.isEmpty()) {
                List<String> own = record.fieldNames(MAX_COLUMNS);
                own.stream().takeWhile(_ -> seen.size() < MAX_COLUMNS).forEach(seen::add);
                someHaveNoFields |= own.isEmpty();
            }
        });
        Format format = layout.dialect().format();
        if (format == Format.TEXT || someHaveNoFields || (seen.isEmpty() && names.isEmpty())) {
            add("", Field.WHOLE_RECORD);
        }
        if (format.isJson()) {
            addPaths(List.copyOf(seen), text);
        } else {
            int width = names.isEmpty() ? seen.size() : Math.min(names.size(), MAX_COLUMNS);
            IntStream.range(0, width).forEach(this::addColumn);
        }
    }

    /** A column is keyed by name, or by number if its name is empty, too long, a duplicate or not valid UTF-8. */
    private void addColumn(int index) {
        Header header = layout.header();
        String number = String.valueOf(index + 1);
        String name = index < header.names().size() ? header.names().get(index) : "";
        Field named = new Field(List.of(name));
        boolean usable = !name.isEmpty()
                && name.length() <= MAX_CELL_LENGTH
                && !name.contains("\uFFFD")
                && header.columnNamed(named) == index;
        add(name.isEmpty() ? number : name, usable ? named : new Field(List.of(number)));
    }

    /** Adds a column for each JSON path. An array or object with members gets none, unless it is a scalar in some record. */
    private void addPaths(List<String> paths, byte[] text) throws IOException {
        List<Field> all = paths.stream()
                .map(path -> KeyParser.parse(path).getFirst().field())
                .toList();
        boolean[] plain = new boolean[all.size()];
        scan(text, all, Integer.MAX_VALUE, record -> {
            for (int index = 0; index < plain.length && record.error == null; index++) {
                Value.Kind kind = record.values[index].kind();
                plain[index] |= kind == Value.Kind.TEXT || kind == Value.Kind.LITERAL;
            }
        });
        for (int index = 0; index < plain.length; index++) {
            String inside = paths.get(index) + ".";
            if (plain[index] || paths.stream().noneMatch(path -> path.startsWith(inside))) {
                add(paths.get(index), all.get(index));
            }
        }
    }

    private void add(String name, Field field) {
        fields.add(field);
        columns.add(new Column(shortened(name), field.toString()));
    }

    public List<Column> columns() {
        return columns;
    }

    /** The first rows of {@code text}. Only its first {@code records} rows are records; any others are the footer. */
    public List<Row> rows(byte[] text, long records) throws IOException {
        List<Row> rows = new ArrayList<>();
        KeyExtractor keys = new KeyExtractor(
                new Layout(layout.dialect(), layout.header(), layout.keys(), 0, OnInvalid.LAST, false, List.of()),
                text.length + 1);
        keys.begin(blockOf(text));
        scan(text, fields, (int) Math.min(ROWS, records), record -> {
            long invalidAbove = keys.invalidRecords();
            keys.next();
            rows.add(row(record, keys.invalidRecords() > invalidAbove));
        });
        return rows;
    }

    private Row row(RecordScanner record, boolean invalid) {
        Dialect dialect = layout.dialect();
        if (invalid) {
            return new Row(List.of(), shortened(dialect.decode(record.bytes, record.start, record.contentEnd)));
        }
        @Nullable String[] cells = new String[fields.size()];
        for (int index = 0; index < cells.length; index++) {
            Value value = record.values[index];
            if (fields.get(index).isWholeRecord()) {
                record.pointAtWholeRecord(value);
            }
            boolean none = value.kind() == Value.Kind.MISSING || value.kind() == Value.Kind.NULL;
            cells[index] = none ? null : shortened(dialect.decode(value.bytes(), value.from(), value.to()));
        }
        return new Row(Arrays.<@Nullable String>asList(cells), null);
    }

    private static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= MAX_CELL_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_CELL_LENGTH)) + "…";
    }

    private Block blockOf(byte[] text) throws IOException {
        Block block = new Block(text.length + 1, _ -> {});
        new BlockReader(new ByteArrayInputStream(text), layout.dialect(), text.length + 1).next(block);
        return block;
    }

    private void scan(byte[] text, List<Field> wanted, int maxRows, Consumer<RecordScanner> visitor)
            throws IOException {
        RecordScanner scanner = Scanners.forFields(layout.dialect(), layout.header(), wanted);
        scanner.begin(blockOf(text));
        for (int row = 0; row < maxRows && scanner.next(); row++) {
            visitor.accept(scanner);
        }
    }
}
