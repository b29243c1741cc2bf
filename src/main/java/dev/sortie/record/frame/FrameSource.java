package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;

/** Sorted frames from a run or from another replica, read in whole blocks. Not thread-safe. */
public interface FrameSource {
    /** The size of the largest block. A {@link #read} with at least this much room never returns 0. */
    int largestBlock();

    /** Reads whole frames. Returns their size, 0 if the next block does not fit in {@code room}, or -1 at the end. */
    int read(NativeBuffer into, long at, int room);
}
