package dev.sortie.io.store;

import java.io.InputStream;

/** Reads ranges of files. Thread-safe. */
public interface FileSource {
    /**
     * Opens the bytes {@code [from, to)} of exactly this version of a file. The stream delivers all of them, or throws:
     * {@code INPUT_CHANGED} if the file has another version by now, or is gone.
     */
    InputStream open(FileInfo file, long from, long to);

    /** Whether each request waits for a network, so that it pays to make several at once. */
    boolean isRemote();
}
