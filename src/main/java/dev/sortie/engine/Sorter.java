package dev.sortie.engine;

import dev.sortie.engine.result.SortedRecords;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.reader.InputStats;
import java.io.IOException;

/**
 * Puts the records of some inputs in order. Once it has its inputs, call either {@link #records} or {@link #toRuns}.
 * Closing frees its memory, and deletes the runs that were not handed over.
 */
public interface Sorter extends AutoCloseable {
    /** The result. Write it at most once, before closing the sorter. */
    SortedRecords records() throws IOException;

    /** Writes all records as runs, and merges those until no more than the fan-in remain. */
    Spiller toRuns() throws IOException;

    /** An upper bound on the size of the result's records or, where the input is yet to be read, an estimate. */
    long expectedBytes();

    /** The totals over all that has been read. */
    InputStats inputStats();

    /** The comments and footers of all that has been read. */
    UnsortedLines keptLines();

    SortStats stats();

    @Override
    void close();
}
