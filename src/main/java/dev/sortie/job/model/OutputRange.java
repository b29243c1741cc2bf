package dev.sortie.job.model;

import dev.sortie.io.store.Draft;
import org.jspecify.annotations.Nullable;

/**
 * The part of a result that one task writes. It does not depend on the runs, so it outlasts their loss.
 *
 * @param from with {@code to}: numbers of records or, if there is a {@code draft}, offsets of bytes
 * @param firstFile the number of the first of its files
 * @param directory under {@code split-by}, that of its first file if an earlier range has named it; else null
 * @param draft the one file that all tasks fill, in parts of {@code partSize}; null if this task creates its own files
 */
public record OutputRange(
        long from,
        long to,
        int firstFile,
        @Nullable String directory,
        @Nullable Draft draft,
        int partSize) {
    public static final OutputRange WHOLE = new OutputRange(0, Long.MAX_VALUE, 0, null, null, 0);

    /** For a range of records: whether it is the last. */
    public boolean endsResult() {
        return to == Long.MAX_VALUE;
    }
}
