package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;

/** Sorted frames from a run, another replica or a sorted input, read in whole blocks. Not thread-safe. */
public interface FrameSource {
    /**
     * The size of the largest block. A source that cannot know this in advance raises it when a {@link #read} with this
     * much room returns 0.
     */
    int largestBlock();

    /** With {@code unique}: whether the source may hold frames that are not to be kept even among its own. */
    default boolean hasDuplicates() {
        return false;
    }

    /** Reads whole frames. Returns their size, 0 if the next block does not fit in {@code room}, or -1 at the end. */
    int read(NativeBuffer into, long at, int room);

    /** Whether all its frames are known to fit one block, so that more threads would not repay their start. */
    default boolean isOneBlock() {
        return false;
    }
}
