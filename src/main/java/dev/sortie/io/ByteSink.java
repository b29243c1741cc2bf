package dev.sortie.io;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Where the bytes of a result go. Called by one thread at a time, though not always the same one. */
@FunctionalInterface
public interface ByteSink {
    /** Writes all that remains of the bytes, which may be none, and keeps no hold of them. */
    void write(ByteBuffer bytes) throws IOException;
}
