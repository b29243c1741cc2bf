package dev.sortie.record.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognises lines that are not records: comments, and repeated headers as in {@code cat a.csv b.csv}. */
public final class LineFilter {
    private static final byte[] BYTE_ORDER_MARK = Header.BYTE_ORDER_MARK.getBytes(ISO_8859_1);

    /** Outside the range of a byte, so it never matches. */
    private static final int NO_BYTE = 256;

    private final RowSyntax syntax;
    private final byte terminator;
    private final boolean refusesComments;
    private final int commentStart;
    private final byte @Nullable [] namesRow;

    /** The first eight bytes of the header row, and a mask for as many of them as the row has. */
    private final long namesStart;

    private final long namesMask;

    private LineFilter(Dialect dialect, Header header) {
        this.syntax = new RowSyntax(dialect);
        this.terminator = dialect.terminator();
        this.refusesComments = header.refusesComments();
        String prefix = refusesComments ? Header.COMMENT_PREFIX : dialect.comment();
        this.commentStart = prefix == null ? NO_BYTE : (byte) prefix.charAt(0);
        this.namesRow = header.namesRow() == null ? null : header.namesRow().getBytes(ISO_8859_1);
        int length = namesRow == null ? 0 : namesRow.length;
        this.namesMask = length >= Long.BYTES ? -1 : (1L << (Byte.SIZE * length)) - 1;
        this.namesStart = namesRow == null ? -1 : Swar.get(Arrays.copyOf(namesRow, Long.BYTES), 0);
    }

    /** Returns null if the input needs no filter. */
    public static @Nullable LineFilter of(Dialect dialect, Header header) {
        return dialect.comment() == null && header.namesRow() == null && !header.refusesComments()
                ? null
                : new LineFilter(dialect, header);
    }

    /** A cheap first test, made for every record. If it is false, the line is a record. */
    boolean mayMatch(byte[] bytes, int start) {
        long word = Swar.get(bytes, start);
        return (word & namesMask) == namesStart || (byte) word == commentStart || (byte) word == BYTE_ORDER_MARK[0];
    }

    public boolean mayHaveComments(Block block) {
        return Swar.find(block.bytes(), 0, block.length(), Swar.repeat(commentStart & 0xFF)) < block.length();
    }

    /** The end of the comment or repeated header at {@code start}, or {@code start} itself if a record begins there. */
    int skip(byte[] bytes, int start, int limit) {
        int end = endOfNamesRow(bytes, start, limit);
        return end == start && syntax.isComment(bytes, start, limit) ? syntax.endOfRecord(bytes, start, limit) : end;
    }

    public boolean isComment(byte[] bytes, int start, int limit) {
        return syntax.isComment(bytes, start, limit) && endOfNamesRow(bytes, start, limit) == start;
    }

    /** Whether the line starts with {@code #} like the comments on top, though the request declared no comment prefix. */
    boolean isAmbiguous(byte[] bytes, int start) {
        return refusesComments && bytes[start] == commentStart;
    }

    public static ProblemException ambiguous(String finding) {
        String detail = finding + " Add comment=# (in a URL, comment=%23) to keep such lines on top, or an empty"
                + " comment= to sort them as records.";
        return ErrorCode.AMBIGUOUS_INPUT.because(detail).fixedBy("comment", Header.COMMENT_PREFIX, "");
    }

    private int endOfNamesRow(byte[] bytes, int start, int limit) {
        int at = RowSyntax.matchesAt(BYTE_ORDER_MARK, bytes, start, limit) ? start + BYTE_ORDER_MARK.length : start;
        if (namesRow == null || !RowSyntax.matchesAt(namesRow, bytes, at, limit)) {
            return start;
        }
        at += namesRow.length;
        at += terminator == '\n' && bytes[at] == '\r' ? 1 : 0;
        return at < limit && bytes[at] == terminator ? at + 1 : start;
    }
}
