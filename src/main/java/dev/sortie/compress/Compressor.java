package dev.sortie.compress;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** A channel that compresses into another. Closing it frees its memory, and neither ends the file nor closes the target. */
public interface Compressor extends WritableByteChannel {
    /** Writes the end of the file. */
    void finish() throws IOException;

    @Override
    default boolean isOpen() {
        return true;
    }

    @Override
    void close();
}
