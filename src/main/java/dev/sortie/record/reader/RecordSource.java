package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.LineFilter;
import dev.sortie.record.format.RowSyntax;
import dev.sortie.record.format.UnsortedLines;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Supplies the records below an input's header in blocks, and collects the comments and the footer on the way. */
public final class RecordSource implements BlockSource {
    private final BlockReader reader;
    private final RowSyntax syntax;
    private final @Nullable LineFilter commentFilter;
    private final @Nullable TotalCheck totalCheck;
    private final StringBuilder comments;

    /**
     * Reads {@code records}, the stream that follows the header.
     *
     * @param footerRows the N of {@code footer=N}; if null, a last row that looks like a total is an error
     * @param comments comments from above the stream that belong in the result, as those of a later part do
     */
    public RecordSource(
            InputStream records, Layout layout, @Nullable Integer footerRows, String comments, int maxRecordSize) {
        this(records, layout, footerRows, comments, maxRecordSize, true);
    }

    /** Reads a range that stops short of the input's end. A last record that is cut off is left out: see {@link #length}. */
    public static RecordSource ofRange(InputStream records, Layout layout, String comments, int maxRecordSize) {
        return new RecordSource(records, layout, 0, comments, maxRecordSize, false);
    }

    /** The bytes that the last range of an input needs, to find a footer or a total just as the whole input would. */
    public static int minLastRange(@Nullable Integer footerRows) {
        return footerRows == null || footerRows == 0 ? TotalCheck.TAIL : 2 * FooterSplitter.WITHHELD;
    }

    private RecordSource(
            InputStream records,
            Layout layout,
            @Nullable Integer footerRows,
            String comments,
            int maxRecordSize,
            boolean endsInput) {
        Dialect dialect = layout.dialect();
        this.reader = new BlockReader(records, dialect, footerRows == null ? 0 : footerRows, maxRecordSize, endsInput);
        this.syntax = new RowSyntax(dialect);
        this.commentFilter = dialect.comment() == null ? null : LineFilter.of(dialect, layout.header());
        boolean hasColumns = !dialect.format().isJson()
                && layout.keys().stream().anyMatch(key -> !key.spec().field().isWholeRecord());
        this.totalCheck = hasColumns && footerRows == null ? new TotalCheck(dialect) : null;
        this.comments = new StringBuilder(comments);
    }

    @Override
    public boolean next(Block block) throws IOException {
        boolean filled = reader.next(block);
        if (commentFilter != null && commentFilter.mayHaveComments(block)) {
            keepComments(commentFilter, block.bytes(), block.length());
        }
        if (totalCheck != null) {
            totalCheck.add(block);
            if (reader.hasEnded()) {
                totalCheck.check();
            }
        }
        return filled;
    }

    /** The total length of the blocks so far. */
    public long length() {
        return reader.offset();
    }

    /** Copies the comments. They also stay in the block, so that the scanners, which skip them, count lines correctly. */
    private void keepComments(LineFilter filter, byte[] bytes, int length) {
        int start = 0;
        while (start >= 0 && start < length) {
            int end = syntax.endOfRecord(bytes, start, length);
            if (filter.isComment(bytes, start, length)) {
                UnsortedLines.checkLength((long) comments.length() + end - start);
                comments.append(new String(bytes, start, end - start, ISO_8859_1));
            }
            start = end;
        }
    }

    @Override
    public UnsortedLines keptLines() {
        return new UnsortedLines(comments.toString(), "", 0).plus(reader.footer());
    }
}
