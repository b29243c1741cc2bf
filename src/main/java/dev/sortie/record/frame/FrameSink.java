package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/** Where sorted frames go, many at a time. Called by one thread at a time, though not always the same one. */
@FunctionalInterface
public interface FrameSink {
    void write(NativeBuffer region, long from, int length) throws IOException;

    /** Whether it takes whole frames, rather than only their records. */
    default boolean takesFrames() {
        return true;
    }

    /** Whether it has had all that it wants. */
    default boolean isFull() {
        return false;
    }
}
