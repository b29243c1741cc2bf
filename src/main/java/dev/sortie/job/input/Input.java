package dev.sortie.job.input;

import dev.sortie.engine.Body;
import dev.sortie.record.format.ReadOptions;
import java.io.IOException;
import java.io.InputStream;

/** A file to sort, or standard input. */
public interface Input {
    /** What messages call it. */
    String name();

    /** The size in bytes; -1 if it is not a regular file, and so can be read only once. */
    long length();

    /** Its zero-based place among the inputs, as the user has named them. */
    int number();

    /** The type that its name implies; empty if the format is to be inferred from the content. */
    String mediaType();

    InputStream open() throws IOException;

    /** The options with which it is read, given those of the request. */
    default ReadOptions options(ReadOptions requested) {
        return requested;
    }

    /** The body's length is unknown, because a file may grow, and files in /proc report a size of 0. */
    default Body body(InputStream opened) {
        return new Body(opened, -1, mediaType());
    }
}
