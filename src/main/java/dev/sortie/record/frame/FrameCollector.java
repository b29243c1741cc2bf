package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Receives frames as they are encoded. With several workers, calls overlap and need not come in input order. */
@FunctionalInterface
public interface FrameCollector {
    /** Decides from its key whether a record is worth encoding. */
    interface KeyFilter {
        boolean admits(byte[] key, int from, int length);
    }

    /** One worker's way to hand over the frames in its buffer. */
    @FunctionalInterface
    interface Appender {
        /**
         * Takes the {@code count} frames in the first {@code length} bytes of the buffer, which is then reused. They are
         * consecutive in the input, but for records that were left out.
         */
        void append(int length, int count) throws IOException;
    }

    Appender appenderFor(NativeBuffer frames);

    /** The most frames that one call may append. */
    default int maxFrames() {
        return Integer.MAX_VALUE;
    }

    /** The filter for a block that follows all frames appended so far, or null to receive every record. */
    default @Nullable KeyFilter filter() {
        return null;
    }

    /** Whether only the first record of each group is needed, so that others may be left out. */
    default boolean keepsOnlyFirst() {
        return false;
    }

    /** Asks the collector to free memory if it can, because a long record is about to need {@code bytes} more. */
    default void makeRoom(long bytes) throws IOException {}

    /** Reports the records of a finished block, filtered out or not, and their size. May throw to stop the encoding. */
    default void blockDone(long records, long recordBytes) {}
}
