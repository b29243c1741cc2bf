package dev.sortie.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.key.Value;
import dev.sortie.key.Words;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Scans lines of text, whose fields are parted by runs of spaces and tabs. */
final class LineScanner extends RowScanner {
    private final long terminators;
    private final int[] columns;
    private final int lastColumn;

    /** Takes each key's column, from 0, or -1 for the whole line. */
    LineScanner(Dialect dialect, int[] columns) {
        super(dialect, columns.length);
        this.terminators = Words.repeat(terminator);
        this.columns = columns;
        this.lastColumn = Arrays.stream(columns).max().orElse(-1);
    }

    @Override
    boolean scan() {
        endAt(Words.find(bytes, start, terminators));
        if (lastColumn >= 0) {
            findFields();
        }
        return true;
    }

    private void findFields() {
        for (Value value : values) {
            value.clear();
        }
        int from = skip(start, true);
        for (int column = 0; column <= lastColumn && from < contentEnd; column++) {
            int to = skip(from, false);
            for (int key = 0; key < columns.length; key++) {
                if (columns[key] == column) {
                    values[key].set(Value.Kind.TEXT, bytes, from, to);
                }
            }
            from = skip(to, true);
        }
    }

    private int skip(int from, boolean blanks) {
        int at = from;
        while (at < contentEnd && isBlank(bytes[at]) == blanks) {
            at++;
        }
        return at;
    }

    @Override
    List<String> fieldNames() {
        return FieldNames.numbered(cells(FieldNames.MOST).size());
    }

    @Override
    List<String> cells(int most) {
        return Pattern.compile("[ \t]+")
                .splitAsStream(new String(bytes, start, contentEnd - start, UTF_8))
                .filter(cell -> !cell.isEmpty())
                .limit(most)
                .toList();
    }
}
