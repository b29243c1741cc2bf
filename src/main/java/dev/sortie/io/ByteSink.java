package dev.sortie.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A destination for a result's bytes. Called by one thread at a time, though not always the same one. */
@FunctionalInterface
public interface ByteSink {
    /** Writes all remaining bytes, which may be none. The caller may reuse the buffer as soon as this returns. */
    void write(ByteBuffer bytes) throws IOException;

    /** Called after the last byte of a complete result. A sink that can hide a partial result publishes it here. */
    default void commit() throws IOException {}

    /** A sink that appends to an open channel, such as standard output or a device, and does not close it. */
    static ByteSink of(FileChannel channel) {
        return new LocalDisk.OpenFile(channel)::write;
    }
}
