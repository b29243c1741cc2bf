package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;

/** Frames in order, a block or more at a time: from a run, or from another replica. One thread at a time. */
public interface FrameSource {
    /** The room in which the next read is sure to deliver something. */
    int largestBlock();

    /** Reads whole frames, and gives their bytes: 0 if the next block needs more room, and -1 at the end. */
    int read(NativeBuffer into, long at, int room);
}
