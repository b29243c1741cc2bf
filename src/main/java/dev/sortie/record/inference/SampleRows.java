package dev.sortie.record.inference;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.RowScanner;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.Swar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a sample, from any line and in any dialect, up to the first error. Offsets are those of the sample. */
final class SampleRows {
    /** A name costs the heap some fifty bytes, however short it is. */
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

    /** Why the rows have ended before the sample has. */
    @Nullable
    ProblemException error() {
        return error;
    }

    /** The row's cells, of which there is one too many in a row that is too wide. */
    List<String> cells() {
        return scanner.cells(MAX_COLUMNS + 1);
    }

    int start() {
        return scanner.start;
    }

    /** After the row's line end. */
    int end() {
        return scanner.end;
    }

    /** The row's bytes, one to a character, without its line end. */
    String content() {
        return sample.text().substring(scanner.start, scanner.contentEnd);
    }
}
