package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into blocks, each ending after the last whole record that fits. It does not validate records. */
public final class BlockReader implements BlockSource {
    private final InputStream input;
    private final @Nullable FooterSplitter footer;
    private final Dialect dialect;
    private final RecordBoundaries ends;
    private final int maxRecordSize;
    private final boolean endsInput;

    /** The partial record that was read after the end of the last block. It starts the next block. */
    private byte[] rest = {};

    private int restLength;
    private long offset;
    private boolean ended;

    public BlockReader(InputStream input, Dialect dialect, int maxRecordSize) {
        this(input, dialect, 0, maxRecordSize);
    }

    /** Withholds the last {@code footerRows} rows, which {@link #footer} then returns. */
    public BlockReader(InputStream input, Dialect dialect, int footerRows, int maxRecordSize) {
        this(input, dialect, footerRows, maxRecordSize, true);
    }

    /** Unless {@code endsInput}, the stream is a range that may end within a record, which is then left unread. */
    BlockReader(InputStream input, Dialect dialect, int footerRows, int maxRecordSize, boolean endsInput) {
        this.endsInput = endsInput;
        this.footer = footerRows == 0 ? null : new FooterSplitter(input, dialect, footerRows);
        this.input = footer == null ? input : footer;
        this.dialect = dialect;
        this.ends = new RecordBoundaries(dialect);
        this.maxRecordSize = maxRecordSize;
    }

    @Override
    public boolean next(Block block) throws IOException {
        block.shrink();
        int step = block.capacity();
        System.arraycopy(rest, 0, block.bytes(), 0, restLength);
        int length = restLength;
        int cut = 0;
        while (cut == 0) {
            if (length > maxRecordSize) {
                throw tooLarge(
                        maxRecordSize, ends.isInQuotes() ? " Perhaps it opens a quote that is never closed." : "");
            }
            if (length == block.capacity()) {
                block.grow(Math.min(2 * length, maxRecordSize + 1));
            }
            int searched = length == restLength ? 0 : length;
            length += read(block.bytes(), length, Math.min(step, block.capacity() - length));
            if (ended && endsInput) {
                length = endLastRecord(block.bytes(), length, dialect);
                cut = length;
                break;
            }
            cut = ends.last(block.bytes(), searched, length);
            if (ended) {
                break;
            }
        }
        restLength = length - cut;
        if (rest.length < restLength) {
            rest = new byte[restLength];
        }
        System.arraycopy(block.bytes(), cut, rest, 0, restLength);
        block.filled(offset, cut);
        offset += cut;
        return cut > 0;
    }

    /** The total length of the blocks so far. */
    long offset() {
        return offset;
    }

    /** Whether the last block has been filled. */
    boolean hasEnded() {
        return ended;
    }

    UnsortedLines footer() {
        return footer == null ? UnsortedLines.NONE : footer.footer();
    }

    /** The total length of the whole records in {@code bytes}, given that a record starts at {@code from}. */
    public static int wholeRecords(byte[] bytes, int from, Dialect dialect) {
        int length = bytes.length - from;
        Block block = new Block(length, _ -> {});
        System.arraycopy(bytes, from, block.bytes(), 0, length);
        return new RecordBoundaries(dialect).last(block.bytes(), 0, length);
    }

    static ProblemException tooLarge(int maxRecordSize, String hint) {
        return ErrorCode.RECORD_TOO_LARGE
                .because("This record is longer than max-record-size, " + maxRecordSize + " bytes." + hint)
                .pastLimit(maxRecordSize)
                .atLine(1);
    }

    private int read(byte[] bytes, int at, int wanted) throws IOException {
        int count = ended ? 0 : input.readNBytes(bytes, at, wanted);
        if (count < wanted && footer != null && !footer.isSplit()) {
            footer.split(bytes, at + count);
            count += input.readNBytes(bytes, at + count, wanted - count);
        }
        ended = count < wanted;
        return count;
    }

    /** Appends a line end if the last record lacks one, and returns the new length. */
    static int endLastRecord(byte[] bytes, int length, Dialect dialect) {
        if (length == 0 || bytes[length - 1] == dialect.terminator()) {
            return length;
        }
        byte[] lineEnd = dialect.lineEnd().getBytes(US_ASCII);
        System.arraycopy(lineEnd, 0, bytes, length, lineEnd.length);
        return length + lineEnd.length;
    }
}
