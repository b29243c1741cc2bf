package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;

/**
 * Chooses the number of partitions for a {@link SortBuffer}, and lays out the space after its frames.
 *
 * <pre>
 * frames | table of cuts, with a row for each splitter and a column for each chunk | scratch space for each worker
 * </pre>
 *
 * @param outputSize the size of a worker's output buffer
 */
record Partitioning(int outputSize, int maxWorkers) {
    /** With this many sampled frames for each, few partitions are over 1.5 times the mean, and so over an output buffer. */
    private static final int OVERSAMPLING = 16;

    /** Each piece costs a cache miss and a cell of the table. Partitions grow rather than have shorter ones than this. */
    private static final int MIN_PIECE = 256;

    /** A worker's scratch space, for the frames and entries of a partition, is this many times the mean size of the frames. */
    private static final int SCRATCH_FACTOR = 4;

    /** So few entries are no burden on any heap. */
    private static final int MIN_ENTRIES = 4 << 10;

    /** {@code table} and {@code scratch} are offsets, and {@code scratchSize} is each worker's share. */
    record Layout(int partitions, int workers, int maxEntries, long table, long scratch, long scratchSize) {
        long scratchOf(int worker) {
            return scratch + worker * scratchSize;
        }

        long end() {
            return scratchOf(workers);
        }
    }

    private int preferredSize() {
        return Math.max(1, outputSize / 3 * 2);
    }

    /** The most frames that a worker sorts at once. Their entries take as much heap as its block and entries for reading. */
    private int maxEntries() {
        return Math.max(MIN_ENTRIES, outputSize / 2 * 3 / SortEntries.SPACE);
    }

    /** The number of bytes from one sampled frame of a chunk to the next. */
    int sampleStride() {
        return Math.max(Frame.HEADER, preferredSize() / OVERSAMPLING);
    }

    /** For {@code frames} frames with a total size of {@code bytes}. */
    Layout layOut(long bytes, long frames, int chunks) {
        if (chunks <= 1) {
            return new Layout(1, 1, 0, bytes, bytes, 0);
        }
        // From this size on, the scratch space grows by more than the table shrinks.
        long thriftiestSize = (long) Math.sqrt((double) bytes * chunks * Integer.BYTES / SCRATCH_FACTOR / maxWorkers);
        long meanSize = Math.max(preferredSize(), Math.min((long) chunks * MIN_PIECE, thriftiestSize));
        // Most partitions must fit a worker's entries, and so must a sample of a few frames for each.
        long byCount = Math.ceilDiv(frames, maxEntries() / 3 * 2);
        int partitions = Math.clamp(Math.max(Math.ceilDiv(bytes, meanSize), byCount), 1, maxEntries() / 4);
        long scratch = aligned(bytes) + aligned((partitions - 1L) * chunks * Integer.BYTES);
        long scratchSize = Math.min(aligned(bytes) + frames * SortEntries.SPACE, aligned(SCRATCH_FACTOR * meanSize));
        int workers = Math.min(maxWorkers, Math.ceilDiv(partitions, 2));
        return new Layout(partitions, workers, maxEntries(), aligned(bytes), scratch, scratchSize);
    }

    private static long aligned(long offset) {
        return Math.ceilDiv(offset, NativeBuffer.CACHE_LINE) * NativeBuffer.CACHE_LINE;
    }
}
