package dev.sortie.record.inference;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.RowScanner;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Iterates over a sample's rows, from any line and in any dialect, until a syntax error. Offsets are into the sample. */
final class SampleRows {
    /** Bounds the heap used by a header, since even a short column name costs about fifty bytes. */
    static final int MAX_COLUMNS = 100_000;

    private final InputSample sample;
    private final Block block;
    private RowScanner scanner;
    private int linesAbove;
    private @Nullable ProblemException error;

    SampleRows(InputSample sample, Dialect dialect) {
        this.sample = sample;
        String text = sample.text();
        int length = text.lastIndexOf(sample.terminator()) + 1;
        this.block = new Block(text.length(), _ -> {});
        sample.copy(0, text.length(), block.bytes(), 0);
        if (sample.whole() && length < text.length()) {
            block.bytes()[text.length()] = (byte) sample.terminator();
            length = text.length() + 1;
        }
        block.filled(0, length);
        this.scanner = Scanners.forCells(dialect);
    }

    /** Starts again at the line that begins at this offset. */
    SampleRows from(int offset, Dialect dialect) {
        scanner = Scanners.forCells(dialect);
        scanner.begin(block);
        scanner.end = offset;
        linesAbove = Swar.count(block.bytes(), 0, Math.min(offset, block.length()), dialect.terminator());
        error = null;
        return this;
    }

    boolean next() {
        try {
            return error == null && scanner.next();
        } catch (ProblemException e) {
            error = e.afterLines(linesAbove);
            return false;
        }
    }

    /** The syntax error that ended the iteration, if any. */
    @Nullable
    ProblemException error() {
        return error;
    }

    /** The row's cells, capped at {@code MAX_COLUMNS + 1} so that callers can detect a row that is too wide. */
    List<String> cells() {
        return scanner.cells(MAX_COLUMNS + 1);
    }

    int start() {
        return scanner.start;
    }

    /** The offset after the row's line end. */
    int end() {
        return scanner.end;
    }

    /** The row as ISO-8859-1, without its line end. */
    String content() {
        return sample.text().substring(scanner.start, scanner.contentEnd);
    }
}
