package dev.sortie.format;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the first rows of a sample fall into cells under one delimiter.
 *
 * @param titleRows the leading rows that are too narrow to be the header
 * @param delimitedRows the rows below those that have more than one cell
 */
record TableShape(int titleRows, int delimitedRows) {
    static final int ROWS = 200;

    /**
     * A title fills at most half of the table's width, which is the median over the later half of the rows. Above a blank
     * line, any row that is narrower than the table is a title.
     */
    static TableShape of(SampleRows rows) {
        int[] widths = new int[ROWS];
        boolean[] belowBlank = new boolean[ROWS + 1];
        boolean[] delimited = new boolean[ROWS];
        int count = 0;
        for (int end = rows.end(); count < ROWS && rows.next(); end = rows.end(), count++) {
            List<String> cells = rows.cells();
            widths[count] = widthOf(cells);
            delimited[count] = cells.size() > 1;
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
        return new TableShape(titles, (int)
                IntStream.range(titles, count).filter(row -> delimited[row]).count());
    }

    /** The cells up to the last that is filled. */
    private static int widthOf(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }
}
