package dev.sortie.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sortie.key.Words;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;

/** Reads a stream and cuts it after the last whole record that fits into each block. It checks nothing else. */
public final class BlockCutter implements BlockSource {
    private static final byte QUOTE = '"';
    private static final long QUOTES = Words.repeat(QUOTE);

    /** Quotes are followed from a foothold among so many last bytes, if there is one, and else from the block's start. */
    private static final int FOOTHOLD_SEARCH = 4 << 10;

    private final InputStream input;
    private final Dialect dialect;
    private final byte terminator;
    private final int maxRecordSize;

    /** What was read past the last cut. It is shorter than a block's usual capacity. */
    private byte[] rest = {};

    private int restLength;
    private long offset;
    private boolean ended;
    private boolean endsInQuotes;

    /** A place inside a quoted cell of the block's first record, up to which quotes have been followed; or 0. */
    private int followedTo;

    public BlockCutter(InputStream input, Dialect dialect, int maxRecordSize) {
        this.input = input;
        this.dialect = dialect;
        this.terminator = dialect.terminator();
        this.maxRecordSize = maxRecordSize;
    }

    @Override
    public boolean next(Block block) throws IOException {
        block.shrink();
        int step = block.capacity();
        System.arraycopy(rest, 0, block.bytes(), 0, restLength);
        int length = restLength;
        int cut = 0;
        followedTo = 0;
        while (cut == 0) {
            if (length > maxRecordSize) {
                throw tooLarge(maxRecordSize, endsInQuotes ? " Perhaps it opens a quote that is never closed." : "");
            }
            if (length == block.capacity()) {
                block.grow(Math.min(2 * length, maxRecordSize + 1));
            }
            int searched = length == restLength ? 0 : length;
            length += read(block.bytes(), length, Math.min(step, block.capacity() - length));
            if (ended) {
                length = endLastRecord(block.bytes(), length);
                cut = length;
                break;
            }
            cut = lastRecordEnd(block.bytes(), searched, length);
        }
        keepRest(block.bytes(), cut, length);
        block.filled(offset, cut);
        offset += cut;
        return cut > 0;
    }

    /** The length of the records that end within these bytes, from a record's start on. */
    public static int wholeRecords(byte[] bytes, int from, Dialect dialect) {
        int length = bytes.length - from;
        Block block = new Block(length, _ -> {});
        System.arraycopy(bytes, from, block.bytes(), 0, length);
        return new BlockCutter(InputStream.nullInputStream(), dialect, length).lastRecordEnd(block.bytes(), 0, length);
    }

    static ProblemException tooLarge(int maxRecordSize, String hint) {
        return Category.TOO_LARGE
                .because("This record is longer than max-record-size, " + maxRecordSize + " bytes." + hint)
                .pastLimit(maxRecordSize)
                .atLine(1);
    }

    private int read(byte[] bytes, int at, int wanted) throws IOException {
        int count = ended ? 0 : input.readNBytes(bytes, at, wanted);
        ended = count < wanted;
        return count;
    }

    private int endLastRecord(byte[] bytes, int length) {
        if (length == 0 || bytes[length - 1] == terminator) {
            return length;
        }
        byte[] lineEnd = dialect.lineEnd().getBytes(US_ASCII);
        System.arraycopy(lineEnd, 0, bytes, length, lineEnd.length);
        return length + lineEnd.length;
    }

    private void keepRest(byte[] bytes, int from, int to) {
        restLength = to - from;
        if (rest.length < restLength) {
            rest = new byte[restLength];
        }
        System.arraycopy(bytes, from, rest, 0, restLength);
    }

    /** Where the last whole record ends, or 0, given that none ends in the part already searched. */
    private int lastRecordEnd(byte[] bytes, int searched, int length) {
        int cut = afterLastTerminator(bytes, searched, length);
        return cut > 0 && dialect.quoted() ? outsideQuotes(bytes, cut) : cut;
    }

    /** Moves a cut that falls inside a quoted cell back to the end of the record before. */
    private int outsideQuotes(byte[] bytes, int cut) {
        if (followedTo > 0) {
            return followQuotes(bytes, CellScanner.closingQuote(bytes, followedTo, cut), cut);
        }
        int foothold = quoteThatOpensNothing(bytes, Math.max(0, cut - FOOTHOLD_SEARCH), cut);
        int recordEnd = foothold < cut ? followQuotes(bytes, foothold, cut) : 0;
        return recordEnd > 0 ? recordEnd : followQuotes(bytes, -1, cut);
    }

    /**
     * A lone quote that follows some text, or else the end. It closes a cell or is an ordinary character, so whatever came
     * before, no cell is open after it.
     */
    private int quoteThatOpensNothing(byte[] bytes, int from, int to) {
        int at = Words.find(bytes, from, to, QUOTES);
        while (at < to && (opensCell(bytes, at) || bytes[at - 1] == QUOTE || bytes[at + 1] == QUOTE)) {
            at = Words.find(bytes, at + 1, to, QUOTES);
        }
        return at;
    }

    /** Gives the last record's end between a byte after which no cell is open and the cut, or 0. */
    private int followQuotes(byte[] bytes, int outside, int cut) {
        int recordEnd = 0;
        // The quote that closed the last quoted cell, or the cut if that cell is still open.
        int closed = outside;
        int at = closed;
        while (at < cut) {
            at = Words.find(bytes, at + 1, cut, QUOTES);
            if (at < cut && opensCell(bytes, at)) {
                recordEnd = Math.max(recordEnd, afterLastTerminator(bytes, closed + 1, at));
                closed = CellScanner.closingQuote(bytes, at + 1, cut);
                at = closed;
            }
        }
        endsInQuotes = closed == cut;
        followedTo = cut;
        return endsInQuotes ? recordEnd : cut;
    }

    private boolean opensCell(byte[] bytes, int quote) {
        int before = quote - 1;
        while (before >= 0 && bytes[before] == ' ' && dialect.delimiter() != ' ') {
            before--;
        }
        return before < 0 || bytes[before] == dialect.delimiter() || bytes[before] == terminator;
    }

    private int afterLastTerminator(byte[] bytes, int from, int to) {
        for (int at = to; at > from; at--) {
            if (bytes[at - 1] == terminator) {
                return at;
            }
        }
        return 0;
    }
}
