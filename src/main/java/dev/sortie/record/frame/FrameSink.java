package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/** Receives sorted frames in batches. Calls never overlap, but may come from different threads. */
@FunctionalInterface
public interface FrameSink {
    void write(NativeBuffer region, long from, int length) throws IOException;

    /** True if the sink takes whole frames, false if it takes only their records. */
    default boolean takesFrames() {
        return true;
    }

    /** True once the sink needs no more data, so that the writer can stop early. */
    default boolean isFull() {
        return false;
    }
}
