package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.io.BulkInputStream;
import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.RowSyntax;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.Swar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Removes the footer from a stream of unknown length.
 *
 * <p>The stream lags {@link #WITHHELD} bytes behind its source, so it first reports its end that much early. Rows cannot be
 * found backwards from the end, because a line break may be inside quotes. So the {@link BlockReader}, which knows where a
 * record starts, passes its last bytes to {@link #split}. That parses forward, keeps the footer, and lets the stream go on
 * with the records that were withheld.
 */
final class FooterSplitter extends BulkInputStream {
    /** The maximum size of a footer, including blank lines within and after it. */
    static final int WITHHELD = 64 << 10;

    private final InputStream source;
    private final Dialect dialect;
    private final int rows;
    private final byte[] buffer = new byte[2 * WITHHELD];
    private int from;
    private int to;
    private boolean ended;
    private boolean hasPassedBytes;
    private @Nullable InputStream rest;
    private UnsortedLines footer = UnsortedLines.NONE;

    FooterSplitter(InputStream source, Dialect dialect, int rows) {
        this.source = source;
        this.dialect = dialect;
        this.rows = rows;
    }

    @Override
    public int read(byte[] bytes, int at, int length) throws IOException {
        if (rest != null) {
            return rest.read(bytes, at, length);
        }
        if (to - from <= WITHHELD && !ended) {
            System.arraycopy(buffer, from, buffer, 0, to - from);
            to -= from;
            from = 0;
            to += source.readNBytes(buffer, to, buffer.length - to);
            ended = to < buffer.length;
        }
        int count = Math.min(length, to - from - WITHHELD);
        if (count <= 0) {
            return -1;
        }
        System.arraycopy(buffer, from, bytes, at, count);
        from += count;
        hasPassedBytes = true;
        return count;
    }

    boolean isSplit() {
        return rest != null;
    }

    /** Finds the footer. {@code read[0, length)} are the last bytes this stream returned, from a record's start. */
    void split(byte[] read, int length) {
        int end = length + to - from;
        byte[] bytes = Arrays.copyOf(read, end + Block.PADDING);
        System.arraycopy(buffer, from, bytes, length, to - from);
        end = BlockReader.endLastRecord(bytes, end, dialect);
        RowSyntax syntax = new RowSyntax(dialect);
        Deque<Integer> starts = new ArrayDeque<>();
        for (int at = 0, next; at < end; at = next) {
            next = endOfRow(syntax, bytes, at, end);
            if (!syntax.isComment(bytes, at, end)
                    && !dialect.isBlankRow(new String(bytes, at, next - at, ISO_8859_1))) {
                starts.add(at);
            }
            if (starts.size() > rows) {
                starts.removeFirst();
            }
        }
        int start = starts.isEmpty() ? end : starts.getFirst();
        if (start < length || (starts.size() < rows && hasPassedBytes)) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("The footer is longer than " + WITHHELD + " bytes.")
                    .pastLimit(WITHHELD);
        }
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        records.write(bytes, length, start - length);
        StringBuilder text = new StringBuilder();
        for (int at = start; at < end; ) {
            String row = new String(bytes, at, endOfRow(syntax, bytes, at, end) - at, ISO_8859_1);
            if (syntax.isComment(bytes, at, end)) {
                records.write(bytes, at, row.length());
            } else if (dialect.format() == Format.TEXT || !row.isBlank()) {
                text.append(row);
            }
            at += row.length();
        }
        rest = new ByteArrayInputStream(records.toByteArray());
        footer = new UnsortedLines("", text.toString(), starts.size());
    }

    /** A row with an unclosed quote, which a footnote may have, ends with its line. */
    private int endOfRow(RowSyntax syntax, byte[] bytes, int start, int limit) {
        int end = syntax.endOfRecord(bytes, start, limit);
        return end >= 0 ? end : Swar.find(bytes, start, Swar.repeat(dialect.terminator())) + 1;
    }

    /** Empty until the stream is split. */
    UnsortedLines footer() {
        return footer;
    }
}
