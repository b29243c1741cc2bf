package dev.sortie.record.inference;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The shape of a sample's first {@link #ROWS} rows under one delimiter.
 *
 * @param titleRows the number of leading rows that are too narrow to be the header
 * @param titleMayBeHeader whether the last title, like {@code id,name,,}, could be a header with unnamed columns
 * @param delimitedRows the number of rows below the titles that have more than one cell
 */
record TableShape(int titleRows, boolean titleMayBeHeader, int delimitedRows) {
    static final int ROWS = 200;

    /**
     * A title fills at most half of the table's width, which is the median over the later half of the rows. Above a blank
     * line, any row that is narrower than the table is a title.
     */
    static TableShape of(SampleRows rows) {
        int[] widths = new int[ROWS];
        boolean[] belowBlank = new boolean[ROWS + 1];
        int[] cellCounts = new int[ROWS];
        int count = 0;
        for (int end = rows.end(); count < ROWS && rows.next(); end = rows.end(), count++) {
            List<String> cells = rows.cells();
            widths[count] = widthOf(cells);
            cellCounts[count] = cells.size();
            belowBlank[count] |= rows.start() > end;
            belowBlank[count + 1] = widths[count] == 0;
        }
        int[] later = Arrays.stream(widths, count / 2, count)
                .filter(each -> each > 0)
                .sorted()
                .toArray();
        int width = later.length == 0 ? 0 : later[later.length / 2];
        int titles = 0;
        for (int row = 0; row < count && widths[row] < width; row++) {
            if (belowBlank[row + 1] || (titles == row && 2 * widths[row] <= width)) {
                titles = row + 1;
            }
        }
        boolean mayBeHeader =
                titles > 0 && !belowBlank[titles] && widths[titles - 1] > 1 && cellCounts[titles - 1] >= width;
        return new TableShape(titles, mayBeHeader, (int) IntStream.range(titles, count)
                .filter(row -> cellCounts[row] > 1)
                .count());
    }

    /** The number of cells up to the last non-empty one. */
    private static int widthOf(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }
}
