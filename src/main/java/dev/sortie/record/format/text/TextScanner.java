package dev.sortie.record.format.text;

import dev.sortie.record.format.Columns;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.RowScanner;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Scans lines of text, whose fields are separated by runs of spaces and tabs. */
public final class TextScanner extends RowScanner {
    private static final Pattern BLANKS = Pattern.compile("[ \t]+");

    private final long terminators;
    private final int[] firstColumns;
    private final int[] lastColumns;
    private final int lastColumn;

    public TextScanner(Dialect dialect, Header header, List<Columns> columns) {
        super(dialect, header, columns.size());
        this.terminators = Swar.repeat(terminator);
        this.firstColumns = columns.stream().mapToInt(Columns::first).toArray();
        this.lastColumns = columns.stream().mapToInt(Columns::last).toArray();
        this.lastColumn = Arrays.stream(lastColumns).max().orElse(-1);
    }

    @Override
    protected boolean scan() {
        endAt(Swar.find(bytes, start, terminators));
        if (lastColumn >= 0) {
            findFields();
        }
        return true;
    }

    /** The value of a range runs from its first field to its last, with the blanks between them. */
    private void findFields() {
        for (Value value : values) {
            value.clear();
        }
        int from = skip(start, true);
        for (int column = 0; column <= lastColumn && from < contentEnd; column++) {
            int to = skip(from, false);
            for (int key = 0; key < firstColumns.length; key++) {
                if (firstColumns[key] <= column && column <= lastColumns[key]) {
                    values[key].set(
                            Value.Kind.TEXT, bytes, firstColumns[key] == column ? from : values[key].from(), to);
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
    public List<String> cells(int max) {
        return BLANKS.splitAsStream(dialect.decode(bytes, start, contentEnd))
                .filter(cell -> !cell.isEmpty())
                .limit(max)
                .toList();
    }
}
