package dev.sortie.record.reader;

import dev.sortie.record.format.Layout;
import dev.sortie.runtime.error.ProblemException;
import org.jspecify.annotations.Nullable;

/**
 * Checks the order of an input whose blocks are read by several workers, each with one of these. A worker compares its
 * block's records with each other at once, and the first of them with the block before when its turn has come.
 */
final class BlockOrder {
    private final Layout layout;

    /** Shared by the workers: the last key of the blocks that are done. */
    private final PreviousKey beforeBlock;

    private final PreviousKey first = new PreviousKey();
    private final PreviousKey previous = new PreviousKey();

    /** The line of the block's first record, or 0 while it has none. */
    private int firstLine;

    BlockOrder(Layout layout, PreviousKey beforeBlock) {
        this.layout = layout;
        this.beforeBlock = beforeBlock;
    }

    /** Checks the block's next record. */
    void check(KeyExtractor record) {
        if (firstLine == 0) {
            firstLine = record.line();
            first.set(record);
        } else if (previous.follows(record)) {
            throw PreviousKey.notSorted(layout, record.line());
        }
        previous.set(record);
    }

    /** In the worker's turn: the error if the block's first record is out of order, else null. */
    @Nullable
    ProblemException errorAtStart() {
        return firstLine > 0 && beforeBlock.follows(first) ? PreviousKey.notSorted(layout, firstLine) : null;
    }

    /** In the worker's turn, after the block's last record. */
    void endBlock() {
        if (firstLine > 0) {
            beforeBlock.set(previous);
        }
        firstLine = 0;
    }
}
