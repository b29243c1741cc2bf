package dev.sortie.record.reader;

import static dev.sortie.record.format.RowSyntax.QUOTE;
import static dev.sortie.record.format.RowSyntax.QUOTES;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.RowSyntax;
import dev.sortie.runtime.memory.Swar;

/**
 * Finds the end of the last whole record in a block: the last terminator that is not inside a quoted cell.
 *
 * <p>Whether a byte is inside quotes depends on all bytes before it, but scanning every block from its start would slow
 * down the one thread that reads. So this looks near the end for a <em>sync point</em>: a quote that neither starts a cell
 * nor has another quote beside it. In {@code ...abc",12} that quote either closes a cell or is an ordinary character, like
 * an inch mark. Either way the bytes after it are outside quotes, and parsing can start there. Without a sync point, or
 * with comments, backslash escapes or a multi-byte delimiter, parsing starts at the start of the block.
 */
final class RecordBoundaries {
    /** How many bytes before the last terminator are searched for a sync point. */
    private static final int SYNC_SEARCH = 4 << 10;

    private final RowSyntax syntax;
    private final boolean quoted;
    private final boolean hasSyncPoints;
    private final byte delimiter;
    private final byte terminator;

    /** If the previous call found no record end, the offset in the open quoted cell to resume at; otherwise 0. */
    private int openAt;

    RecordBoundaries(Dialect dialect) {
        this.syntax = new RowSyntax(dialect);
        this.quoted = dialect.quoted();
        this.hasSyncPoints = syntax.isSingleByte() && dialect.comment() == null;
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.terminator = dialect.terminator();
    }

    /**
     * The end of the last whole record, or 0 if there is none yet. In that case, call again when the block has more bytes.
     *
     * @param searched the {@code length} of the previous call for this block; 0 for a new block
     */
    int last(byte[] bytes, int searched, int length) {
        openAt = searched == 0 ? 0 : openAt;
        int cut = afterLastTerminator(bytes, searched, length);
        if (cut == 0 || !quoted) {
            return cut;
        }
        int end;
        if (hasSyncPoints) {
            end = openAt > 0 ? fromOpenCell(bytes, cut) : fromSyncPoint(bytes, cut);
        } else {
            // An open cell cannot have closed if no quote has arrived since.
            end = openAt > 0 && Swar.find(bytes, openAt, cut, QUOTES) == cut ? 0 : recordByRecord(bytes, cut);
        }
        openAt = end == 0 ? cut : 0;
        return end;
    }

    /** Whether the previous call found no record end because a quoted cell was still open. */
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

    private int fromSyncPoint(byte[] bytes, int cut) {
        int at = Swar.find(bytes, Math.max(0, cut - SYNC_SEARCH), cut, QUOTES);
        while (at < cut && (opensCell(bytes, at) || bytes[at - 1] == QUOTE || bytes[at + 1] == QUOTE)) {
            at = Swar.find(bytes, at + 1, cut, QUOTES);
        }
        int end = at < cut ? followQuotes(bytes, at + 1, cut) : 0;
        return end > 0 ? end : followQuotes(bytes, 0, cut);
    }

    /** The end of the last record in {@code [from, cut)}, or 0. {@code from} must be outside quotes. */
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
