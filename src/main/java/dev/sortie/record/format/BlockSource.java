package dev.sortie.record.format;

import java.io.IOException;

/** Supplies the blocks of an input, or one replica's share of them, in input order. Used by one thread at a time. */
@FunctionalInterface
public interface BlockSource {
    /**
     * Fills the block, growing it if a record needs that.
     *
     * @return false at the end of the input
     * @throws ProblemException if the next record cannot be read; the problem counts that record as line 1
     */
    boolean next(Block block) throws IOException;

    /** The input's comments and footer, which are complete once the last block has been read. */
    default UnsortedLines keptLines() {
        return UnsortedLines.NONE;
    }
}
