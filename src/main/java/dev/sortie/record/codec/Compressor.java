package dev.sortie.record.codec;

import dev.sortie.io.ByteSink;
import java.io.IOException;

/** A sink that compresses into another sink. {@link #close} only frees memory; {@link #finish} completes the output. */
public interface Compressor extends ByteSink, AutoCloseable {
    /** Flushes the remaining data and writes the trailer. */
    void finish() throws IOException;

    @Override
    void close();
}
