package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Receives frames in input order as they are encoded. Unless a method says otherwise, calls never overlap. */
@FunctionalInterface
public interface FrameCollector {
    /** Decides from its key whether a record is worth encoding. Called for every record, from several threads. */
    interface KeyFilter {
        boolean admits(byte[] key, int from, int length);
    }

    /** Takes the {@code count} frames in the first {@code length} bytes of {@code frames}, which is then reused. */
    void append(NativeBuffer frames, int length, int count) throws IOException;

    /** The filter for the next block, or null to receive every record. Calls may overlap. */
    default @Nullable KeyFilter filter() {
        return null;
    }

    /** A chance to do work for a coming {@link #append} in parallel, outside the input order. Calls may overlap. */
    default void prepare() {}

    /** Asks the collector to free memory if it can, because a long record is about to need {@code bytes} more. */
    default void makeRoom(long bytes) throws IOException {}

    /** Reports the records of a finished block, filtered out or not, and their size. May throw to stop the encoding. */
    default void blockDone(long records, long recordBytes) {}
}
