package dev.sortie.io.store;

import dev.sortie.io.ByteSink;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes a range of a draft. Once it is closed, no thread uses its buffer any more. */
public interface DraftWriter extends ByteSink, AutoCloseable {
    @Override
    void write(ByteBuffer bytes);

    /** Waits until the store has all bytes, and returns its receipts for them, such as the ETags of parts. */
    List<String> finish();

    @Override
    void close();
}
