package dev.sortie.record.codec;

import dev.sortie.io.ByteSink;
import java.io.IOException;

/** An outlet that compresses into another. Closing it frees its memory, and does not end the file. */
public interface Compressor extends ByteSink, AutoCloseable {
    /** Writes the end of the file. */
    void finish() throws IOException;

    @Override
    void close();
}
