package dev.sortie.record.format;

import java.io.IOException;

/** The blocks of an input, or a replica's share of them, in input order. Used by one thread at a time. */
@FunctionalInterface
public interface BlockSource {
    /**
     * Fills the block, growing it if a record needs that.
     *
     * @return false at the end
     * @throws ProblemException if the next record cannot be delivered, with its line counted from that record as 1
     */
    boolean next(Block block) throws IOException;

    /** The comments and the footer, once the last block has been read. A replica's share has none. */
    default UnsortedLines keptLines() {
        return UnsortedLines.NONE;
    }
}
