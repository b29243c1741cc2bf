package dev.sortie.format;

import dev.sortie.key.Value;
import dev.sortie.key.Words;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scans rows of delimited cells: CSV as RFC 4180 has it, except that a quote inside a cell is ordinary. */
final class CellScanner extends RowScanner {
    private static final byte QUOTE = '"';
    private static final long QUOTES = Words.repeat(QUOTE);

    private final byte delimiter;
    private final long delimiters;
    private final long terminators;
    private final long quotes;
    private final boolean quoted;
    private final boolean dropsBlankLines;
    private final int[] columns;
    private final int width;
    private final int keyCells;
    private final byte[][] unescaped;

    /** The first cells of the last row: cell i lies between bounds i and i + 1, which are its delimiters. */
    private int[] bounds = new int[1];

    private int boundedCells;
    private int cellCount;

    /**
     * Makes a scanner.
     *
     * @param columns each key's column, from 0, or -1 for the whole row
     * @param width the columns beyond which no cell may be filled; 0 for any number
     */
    CellScanner(Dialect dialect, int[] columns, int width) {
        super(dialect, columns.length);
        this.delimiter = (byte) dialect.delimiter();
        this.delimiters = Words.repeat(delimiter);
        this.terminators = Words.repeat(terminator);
        this.quoted = dialect.quoted();
        this.quotes = quoted ? QUOTES : terminators;
        this.dropsBlankLines = dialect.format().isTable();
        this.columns = columns;
        this.width = width;
        this.unescaped = new byte[columns.length][0];
        this.keyCells = Arrays.stream(columns).max().orElse(0) + 1;
    }

    @Override
    boolean scan() {
        findCells();
        if (boundedCells < keyCells && cellCount > boundedCells) {
            bound(Math.min(cellCount, keyCells));
        }
        if (cellCount == 1 && dropsBlankLines && isBlankLine()) {
            return false;
        }
        if (cellCount > width && width > 0 && isFilled(endOfCell(width), contentEnd)) {
            fault = "This row has " + cellCount + " cells under a header of " + width + ", so its columns have probably"
                    + " shifted. Put quotes around cells that hold the delimiter, or keep such rows at the end with"
                    + " invalid=last.";
        }
        for (int key = 0; key < columns.length; key++) {
            int column = columns[key];
            if (column >= 0 && column < cellCount) {
                point(values[key], key, column);
            } else {
                values[key].set(column < width ? Value.Kind.NULL : Value.Kind.MISSING, bytes, start, start);
            }
        }
        return true;
    }

    /**
     * Most rows have no quotes, and their delimiters are simply all there are before the terminator. Those are found a word
     * at a time, into one bit for each byte, so that the lengths of the cells cause no mispredicted branches.
     */
    private void findCells() {
        byte[] block = bytes;
        bounds[0] = start - 1;
        cellCount = 0;
        for (int base = start; ; base += Long.SIZE) {
            long found = 0;
            for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
                long word = Words.get(block, base + offset);
                long stops = Words.equal(word, terminators) | Words.equal(word, quotes);
                found |= Words.bits(Words.allEqual(word, delimiters)) << offset;
                if (stops != 0) {
                    int stop = offset + Words.first(stops);
                    endCells(base, found & ((1L << stop) - 1));
                    endRow(base + stop);
                    return;
                }
            }
            endCells(base, found);
        }
    }

    /** Notes the bounds of at least so many cells, from the last row on. Cells beyond those are only counted. */
    private void bound(int cells) {
        if (cells > boundedCells) {
            boundedCells = cells;
            bounds = new int[cells + 1];
            lines = line() - 1;
            findCells();
        }
    }

    /** Where the last row's cell of this number, from 1, ends. */
    private int endOfCell(int number) {
        bound(number);
        return bounds[number];
    }

    private void endCells(int base, long delimiterBits) {
        int[] ends = bounds;
        int count = cellCount;
        long bits = delimiterBits;
        cellCount += Long.bitCount(bits);
        for (; count < boundedCells && bits != 0; bits &= bits - 1) {
            ends[++count] = base + Long.numberOfTrailingZeros(bits);
        }
    }

    private void endCell(int at) {
        if (++cellCount <= boundedCells) {
            bounds[cellCount] = at;
        }
    }

    /** Ends the row at a terminator. From the cell with a quote on, it goes cell by cell instead. */
    private void endRow(int stop) {
        int at = stop;
        if (bytes[stop] == terminator) {
            endCell(stop);
        } else {
            do {
                at--;
            } while (at >= start && bytes[at] != delimiter);
            do {
                at = endOfQuotableCell(at + 1);
                endCell(at);
            } while (bytes[at] == delimiter);
        }
        endAt(at);
    }

    /** Where the pattern's byte or else the terminator next stands. */
    private int findInLine(int from, long pattern) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Words.get(bytes, at);
            long marks = Words.equal(word, pattern) | Words.equal(word, terminators);
            if (marks != 0) {
                return at + Words.first(marks);
            }
        }
    }

    /** Most quoted cells hold neither a quote nor a line break, and have no spaces around them. */
    private int endOfQuotableCell(int from) {
        int close = bytes[from] == QUOTE ? findInLine(from + 1, QUOTES) : from;
        boolean simple = bytes[close] == QUOTE && (bytes[close + 1] == delimiter || bytes[close + 1] == terminator);
        return simple ? close + 1 : endOfAnyCell(from);
    }

    private int endOfAnyCell(int from) {
        int open = skipSpaces(from);
        if (bytes[open] != QUOTE) {
            return findInLine(open, delimiters);
        }
        int close = closingQuote(bytes, open + 1, limit);
        if (close == limit) {
            throw lostTrack("A quote opens here and is never closed.");
        }
        int after = skipSpaces(close + 1);
        if (bytes[after] == '\r' && terminator == '\n' && bytes[after + 1] == '\n') {
            after++;
        }
        int lineBreaks = Words.count(bytes, open, close, terminator);
        if (bytes[after] != delimiter && bytes[after] != terminator) {
            throw lostTrack("A quote opens here, and text follows the quote that closes it"
                    + (lineBreaks == 0 ? "." : " on a later line."));
        }
        lines += lineBreaks;
        return after;
    }

    /** The first quote that is not one of a pair, or else the end. */
    static int closingQuote(byte[] bytes, int from, int to) {
        int at = Words.find(bytes, from, to, QUOTES);
        while (at + 1 < to && bytes[at + 1] == QUOTE) {
            at = Words.find(bytes, at + 2, to, QUOTES);
        }
        return at;
    }

    private ProblemException lostTrack(String cause) {
        return Category.BAD_DATA
                .because(cause + " Double each quote inside a quoted cell, or make quotes ordinary with quote=none.")
                .atLine(lines + 1L);
    }

    private int skipSpaces(int from) {
        int at = from;
        while (bytes[at] == ' ' && delimiter != ' ') {
            at++;
        }
        return at;
    }

    private void point(Value value, int key, int column) {
        pointTrimmed(value, bytes, bounds[column] + 1, Math.min(bounds[column + 1], contentEnd));
        if (quoted && value.to() > value.from() && bytes[value.from()] == QUOTE) {
            int from = value.from() + 1;
            int to = value.to() - 1;
            if (Words.find(bytes, from, to, QUOTES) == to) {
                pointTrimmed(value, bytes, from, to);
            } else {
                int length = unescape(from, to, key);
                pointTrimmed(value, unescaped[key], 0, length);
            }
        }
    }

    private int unescape(int from, int to, int key) {
        if (unescaped[key].length < to - from) {
            unescaped[key] = new byte[to - from];
        }
        int length = 0;
        for (int at = from; at < to; at += bytes[at] == QUOTE ? 2 : 1) {
            unescaped[key][length++] = bytes[at];
        }
        return length;
    }

    private static void pointTrimmed(Value value, byte[] source, int cellStart, int cellEnd) {
        int from = cellStart;
        int to = cellEnd;
        while (from < to && source[from] == ' ') {
            from++;
        }
        while (from < to && source[to - 1] == ' ') {
            to--;
        }
        value.set(from < to ? Value.Kind.TEXT : Value.Kind.NULL, source, from, to);
    }

    private boolean isBlankLine() {
        int at = start;
        while (at < contentEnd && isBlank(bytes[at])) {
            at++;
        }
        return at == contentEnd;
    }

    /** Whether the cells that follow a delimiter hold more than spaces and empty quotes. */
    private boolean isFilled(int delimiterAt, int to) {
        int quoteCount = 0;
        for (int at = delimiterAt; at < to; at++) {
            if (bytes[at] == delimiter && quoteCount != 1) {
                quoteCount = 0;
            } else if ((bytes[at] == QUOTE && quoted) ? ++quoteCount > 2 : bytes[at] != ' ') {
                return true;
            }
        }
        return false;
    }

    @Override
    List<String> cells(int most) {
        bound(Math.min(cellCount, most));
        Value cell = new Value();
        List<String> cells = new ArrayList<>();
        for (int column = 0; column < Math.min(cellCount, most); column++) {
            point(cell, 0, column);
            cells.add(cell.text());
        }
        return cells;
    }

    @Override
    List<String> fieldNames() {
        return FieldNames.numbered(cellCount);
    }
}
