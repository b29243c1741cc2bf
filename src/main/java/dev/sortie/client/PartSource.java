package dev.sortie.client;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** A file or stream to upload as one part of a job. */
public interface PartSource {
    /** The name to use in error messages. */
    String name();

    /** The {@code Content-Type} to send, or the empty string. */
    String mediaType();

    /** The size in bytes, or -1 for a source that can be read only once, such as a pipe. */
    long length();

    /** Opens the source. {@code onRead} gets the number of bytes of each read. */
    InputStream open(LongConsumer onRead) throws IOException;
}
