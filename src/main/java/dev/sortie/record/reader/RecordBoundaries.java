package dev.sortie.record.reader;

import static dev.sortie.record.format.RowSyntax.QUOTE;
import static dev.sortie.record.format.RowSyntax.QUOTES;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.RowSyntax;
import dev.sortie.runtime.memory.Swar;

/** Finds where the last whole record of a block ends: after its last terminator that is not inside a quoted cell. */
final class RecordBoundaries {
    /** Quotes are followed from a foothold among so many last bytes, if there is one, and else from the block's start. */
    private static final int FOOTHOLD_SEARCH = 4 << 10;

    private final RowSyntax syntax;
    private final boolean quoted;

    /** Whether a quote's meaning can be told from the bytes next to it, without reading its record from the start. */
    private final boolean hasFootholds;

    private final byte delimiter;
    private final byte terminator;

    /** While no record has ended: a place inside a quoted cell, up to which quotes have been followed; or 0. */
    private int openAt;

    RecordBoundaries(Dialect dialect) {
        this.syntax = new RowSyntax(dialect);
        this.quoted = dialect.quoted();
        this.hasFootholds = syntax.isSingleByte() && dialect.comment() == null;
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.terminator = dialect.terminator();
    }

    /**
     * The end, or 0 if there is none yet. It may then be asked again when the block has more bytes.
     *
     * @param searched the length that it was last given for this block, or 0 for a new block
     */
    int last(byte[] bytes, int searched, int length) {
        openAt = searched == 0 ? 0 : openAt;
        int cut = afterLastTerminator(bytes, searched, length);
        if (cut == 0 || !quoted) {
            return cut;
        }
        int end;
        if (hasFootholds) {
            end = openAt > 0 ? fromOpenCell(bytes, cut) : fromFoothold(bytes, cut);
        } else {
            // A cell that was open stays so until another quote comes.
            end = openAt > 0 && Swar.find(bytes, openAt, cut, QUOTES) == cut ? 0 : recordByRecord(bytes, cut);
        }
        openAt = end == 0 ? cut : 0;
        return end;
    }

    /** Whether it is an open quote that has kept the record from ending. */
    boolean isInQuotes() {
        return openAt > 0;
    }

    private int recordByRecord(byte[] bytes, int cut) {
        int end = 0;
        for (int next = 0; next >= 0; next = syntax.endOfRecord(bytes, end, cut)) {
            end = next;
        }
        return end;
    }

    private int fromOpenCell(byte[] bytes, int cut) {
        int close = syntax.closingQuote(bytes, openAt, cut);
        return close == cut ? 0 : followQuotes(bytes, close + 1, cut);
    }

    /**
     * A foothold is a lone quote that follows some text. It closes a cell or is an ordinary character, so whatever came
     * before, no cell is open after it.
     */
    private int fromFoothold(byte[] bytes, int cut) {
        int at = Swar.find(bytes, Math.max(0, cut - FOOTHOLD_SEARCH), cut, QUOTES);
        while (at < cut && (opensCell(bytes, at) || bytes[at - 1] == QUOTE || bytes[at + 1] == QUOTE)) {
            at = Swar.find(bytes, at + 1, cut, QUOTES);
        }
        int end = at < cut ? followQuotes(bytes, at + 1, cut) : 0;
        return end > 0 ? end : followQuotes(bytes, 0, cut);
    }

    /** The last record's end from a place where no cell is open up to the cut, or 0. */
    private int followQuotes(byte[] bytes, int from, int cut) {
        int recordEnd = 0;
        int outside = from;
        for (int at = Swar.find(bytes, from, cut, QUOTES); at < cut; at = Swar.find(bytes, at + 1, cut, QUOTES)) {
            if (opensCell(bytes, at)) {
                recordEnd = Math.max(recordEnd, afterLastTerminator(bytes, outside, at));
                at = syntax.closingQuote(bytes, at + 1, cut);
                if (at == cut) {
                    return recordEnd;
                }
                outside = at + 1;
            }
        }
        return cut;
    }

    private boolean opensCell(byte[] bytes, int quote) {
        int before = quote - 1;
        while (before >= 0 && bytes[before] == ' ' && delimiter != ' ') {
            before--;
        }
        return before < 0 || bytes[before] == delimiter || bytes[before] == terminator;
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
