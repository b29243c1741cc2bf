package dev.sortie.record.format;

import java.util.List;
import java.util.stream.IntStream;

/** A scanner of records that are rows of cells, separated by a delimiter or by blanks. */
public abstract class RowScanner extends RecordScanner {
    public final Dialect dialect;

    public RowScanner(Dialect dialect, Header header, int keys) {
        super(dialect, header, keys);
        this.dialect = dialect;
    }

    /** The text of up to {@code max} cells of the current row. The scanner must have at least one key. */
    public abstract List<String> cells(int max);

    @Override
    public final List<String> fieldNames(int max) {
        return IntStream.rangeClosed(1, cells(max).size())
                .mapToObj(String::valueOf)
                .toList();
    }
}
