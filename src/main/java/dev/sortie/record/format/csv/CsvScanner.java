package dev.sortie.record.format.csv;

import static dev.sortie.record.format.RowSyntax.QUOTE;
import static dev.sortie.record.format.RowSyntax.QUOTES;

import dev.sortie.record.format.Columns;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.RowScanner;
import dev.sortie.record.format.RowSyntax;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scans delimited rows. It follows RFC 4180, except that a quote in the middle of a cell is an ordinary character. */
public final class CsvScanner extends RowScanner {
    private final RowSyntax syntax;

    /** The first byte of the delimiter. */
    private final byte delimiter;

    private final int delimiterLength;
    private final boolean singleByte;
    private final long delimiters;
    private final long terminators;
    private final long quotes;
    private final boolean quoted;
    private final boolean dropsBlankLines;
    private final int[] columns;
    private final int[] lastColumns;

    /** The number of columns in the header, or 0 if unknown. A row with a value beyond them is invalid. */
    private final int width;

    private final int keyCells;
    private final byte[][] unescaped;

    /** Cell i of the current row is {@code [bounds[i] + delimiterLength, bounds[i + 1])}, for {@code i < boundedCells}. */
    private int[] bounds = new int[1];

    private int boundedCells;
    private int cellCount;

    public CsvScanner(Dialect dialect, Header header, List<Columns> keyColumns) {
        super(dialect, header, keyColumns.size());
        this.syntax = new RowSyntax(dialect);
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.delimiterLength = dialect.delimiter().length();
        this.singleByte = syntax.isSingleByte();
        this.delimiters = Swar.repeat(delimiter);
        this.terminators = Swar.repeat(terminator);
        this.quoted = dialect.quoted();
        this.quotes = quoted ? QUOTES : terminators;
        this.dropsBlankLines = dialect.format().isTable();
        this.columns = keyColumns.stream().mapToInt(Columns::first).toArray();
        this.lastColumns = keyColumns.stream().mapToInt(Columns::last).toArray();
        this.width = dialect.format().isTable() ? header.names().size() : 0;
        this.unescaped = new byte[columns.length][0];
        this.keyCells = Arrays.stream(lastColumns).max().orElse(0) + 1;
    }

    @Override
    protected boolean scan() {
        findCells();
        if (boundedCells < keyCells && cellCount > boundedCells) {
            bound(Math.min(cellCount, keyCells));
        }
        if (cellCount == 1 && dropsBlankLines && isBlankLine()) {
            return false;
        }
        if (cellCount > width && width > 0 && isFilled(endOfCell(width), contentEnd)) {
            error = "This row has " + cellCount + " cells under a header of " + width + ", so its columns have probably"
                    + " shifted. Put quotes around cells that hold the delimiter, or keep such rows at the end with"
                    + " invalid=last.";
        }
        for (int key = 0; key < columns.length; key++) {
            int column = columns[key];
            if (column >= 0 && column < cellCount) {
                point(values[key], key, column);
                if (lastColumns[key] > column) {
                    pointAtRange(key);
                }
            } else {
                values[key].set(column < width ? Value.Kind.NULL : Value.Kind.MISSING, bytes, start, start);
            }
        }
        return true;
    }

    /**
     * Splits the row into cells. Most rows have no quotes, so every delimiter before the terminator ends a cell. The
     * delimiters are collected eight bytes at a time into a bit mask, which avoids a mispredicted branch for each cell. At
     * the first quote, {@link #endRow} goes on cell by cell.
     */
    private void findCells() {
        byte[] block = bytes;
        bounds[0] = start - delimiterLength;
        cellCount = 0;
        if (!singleByte || (quoted && bytes[start] == QUOTE)) {
            endRowCellByCell(start);
            return;
        }
        for (int base = start; ; base += Long.SIZE) {
            long found = 0;
            for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
                long word = Swar.get(block, base + offset);
                long stops = Swar.equal(word, terminators) | Swar.equal(word, quotes);
                found |= Swar.bits(Swar.allEqual(word, delimiters)) << offset;
                if (stops != 0) {
                    int stop = offset + Swar.first(stops);
                    endCells(base, found & ((1L << stop) - 1));
                    endRow(base + stop);
                    return;
                }
            }
            endCells(base, found);
        }
    }

    /** Records the bounds of at least {@code cells} cells from now on, and rescans the current row if needed. */
    private void bound(int cells) {
        if (cells > boundedCells) {
            boundedCells = cells;
            bounds = new int[cells + 1];
            lines = line() - 1;
            findCells();
        }
    }

    /** The end offset of cell {@code number}, counted from 1. */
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

    /** Finishes the row at {@code stop}: the terminator, or the first quote, from whose cell it goes cell by cell. */
    private void endRow(int stop) {
        if (bytes[stop] == terminator) {
            endCell(stop);
            endAt(stop);
            return;
        }
        int cellStart = stop;
        while (cellStart > start && bytes[cellStart - 1] != delimiter) {
            cellStart--;
        }
        endRowCellByCell(cellStart);
    }

    private void endRowCellByCell(int cellStart) {
        int linesAbove = lines;
        int at = cellStart - delimiterLength;
        do {
            at = singleByte ? endOfQuotableCell(at + 1) : endOfAnyCell(at + delimiterLength);
            endCell(at);
        } while (bytes[at] != terminator);
        if (lines > linesAbove && delimiter == '\t' && dialect.escape() == null && hasWholeRowsInQuotes(at)) {
            throw enclosesRows().atLine(linesAbove + 1L);
        }
        endAt(at);
    }

    /** Whether each line of this multi-line record has the tabs of a whole row, as stray quotes in TSV cause. */
    private boolean hasWholeRowsInQuotes(int recordEnd) {
        int tabs = (width > 0 ? width : cellCount) - 1;
        for (int from = start; from <= recordEnd; from = Swar.find(bytes, from, terminators) + 1) {
            if (Swar.count(bytes, from, Swar.find(bytes, from, terminators), delimiter) != tabs) {
                return false;
            }
        }
        return tabs > 0;
    }

    /** The offset of the next byte that is the terminator, or the byte that {@code pattern} repeats. */
    private int findInLine(int from, long pattern) {
        for (int at = from; ; at += Long.BYTES) {
            long word = Swar.get(bytes, at);
            long marks = Swar.equal(word, pattern) | Swar.equal(word, terminators);
            if (marks != 0) {
                return at + Swar.first(marks);
            }
        }
    }

    /** The end of a cell, with a fast path for a quoted cell that has no inner quote, no line break and no outer spaces. */
    private int endOfQuotableCell(int from) {
        int close = bytes[from] == QUOTE ? findInLine(from + 1, QUOTES) : from;
        boolean simple = bytes[close] == QUOTE && (bytes[close + 1] == delimiter || bytes[close + 1] == terminator);
        return simple ? close + 1 : endOfAnyCell(from);
    }

    private int endOfAnyCell(int from) {
        int open = syntax.skipSpaces(bytes, from, limit);
        if (bytes[open] != QUOTE || !quoted) {
            return syntax.endOfCell(bytes, open, limit);
        }
        int close = syntax.closingQuote(bytes, open + 1, limit);
        if (close == limit) {
            throw malformed("A quote opens here and is never closed.", open);
        }
        int after = syntax.skipSpaces(bytes, close + 1, limit);
        if (bytes[after] == '\r' && terminator == '\n' && bytes[after + 1] == '\n') {
            after++;
        }
        int lineBreaks = Swar.count(bytes, open, close, terminator);
        if (bytes[after] != terminator && !syntax.isDelimiter(bytes, after, limit)) {
            String where = lineBreaks > 0 ? " on a later line." : ".";
            throw malformed("A quote opens here, and text follows the quote that closes it" + where, open);
        }
        lines += lineBreaks;
        return after;
    }

    private ProblemException malformed(String cause, int openingQuote) {
        int next = findInLine(openingQuote + 1, QUOTES);
        boolean backslash = dialect.escape() == null && bytes[next] == QUOTE && bytes[next - 1] == RowSyntax.BACKSLASH;
        String advice = backslash
                ? " Add escape=backslash if \\\" stands for a quote,"
                : " Double each quote inside a quoted cell,";
        String detail = cause + advice + " or make quotes ordinary with quote=none.";
        ProblemException problem = ErrorCode.INVALID_INPUT.because(detail).atLine(lines + 1L);
        return (backslash ? problem.fixedBy("escape", "backslash") : problem).fixedBy("quote", "none");
    }

    private static ProblemException enclosesRows() {
        String detail = "A quote opens here, and what it encloses looks like further rows. Add quote=none if quotes are"
                + " ordinary characters, or escape=double if this is one cell.";
        ProblemException problem = ErrorCode.AMBIGUOUS_INPUT.because(detail);
        return problem.fixedBy("quote", "none").fixedBy("escape", "double");
    }

    private void point(Value value, int key, int column) {
        pointTrimmed(value, bytes, bounds[column] + delimiterLength, Math.min(bounds[column + 1], contentEnd));
        if (quoted && value.to() > value.from() && bytes[value.from()] == QUOTE) {
            int from = value.from() + 1;
            int to = value.to() - 1;
            if (!syntax.hasEscapes(bytes, from, to)) {
                pointTrimmed(value, bytes, from, to);
            } else {
                if (unescaped[key].length < to - from) {
                    unescaped[key] = new byte[to - from];
                }
                pointTrimmed(value, unescaped[key], 0, syntax.unescape(bytes, from, to, unescaped[key]));
            }
        }
    }

    /** The value of a range is its cells with a space between them, so that a date and a time read as one. */
    private void pointAtRange(int key) {
        Value value = values[key];
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int column = columns[key]; column <= lastColumns[key] && column < cellCount; column++) {
            point(value, key, column);
            joined.write(value.bytes(), value.from(), value.to() - value.from());
            joined.write(' ');
        }
        pointTrimmed(value, joined.toByteArray(), 0, joined.size());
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

    /** Whether any cell in {@code [delimiterAt, to)} holds more than spaces or an empty pair of quotes. */
    private boolean isFilled(int delimiterAt, int to) {
        int quoteCount = 0;
        for (int at = delimiterAt; at < to; at++) {
            if (syntax.isDelimiter(bytes, at, to) && quoteCount != 1) {
                quoteCount = 0;
                at += delimiterLength - 1;
            } else if ((bytes[at] == QUOTE && quoted) ? ++quoteCount > 2 : bytes[at] != ' ') {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<String> cells(int max) {
        bound(Math.min(cellCount, max));
        Value cell = new Value();
        List<String> cells = new ArrayList<>();
        for (int column = 0; column < Math.min(cellCount, max); column++) {
            point(cell, 0, column);
            cells.add(dialect.decode(cell.bytes(), cell.from(), cell.to()));
        }
        return cells;
    }
}
