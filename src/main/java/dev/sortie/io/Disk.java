package dev.sortie.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The file operations that storage needs, so that tests can inject faults. New files are private to their owner. */
public interface Disk {
    /** Creates a new file for sequential writing. Fails if it exists. */
    Output create(Path file) throws IOException;

    Input open(Path file) throws IOException;

    /** Opens a file that exists, to be changed in place. */
    Editor edit(Path file) throws IOException;

    /** Renames {@code source} over {@code target} atomically. */
    void replace(Path source, Path target) throws IOException;

    /** Deletes a file if it exists. Readers that have it open can keep reading. */
    void delete(Path file) throws IOException;

    /** Calls fsync on a file or a directory. */
    void sync(Path path) throws IOException;

    /** A file being written. */
    interface Output extends Closeable {
        /** Appends all that remains of the buffer. */
        void write(ByteBuffer bytes) throws IOException;
    }

    /** A file being changed in place. */
    interface Editor extends Input {
        long size() throws IOException;

        /** Writes all that remains of the buffer, extending the file if need be. */
        void write(ByteBuffer bytes, long position) throws IOException;

        /** Calls fdatasync, so that what has been written survives a loss of power. */
        void sync() throws IOException;
    }

    /** A file being read. Thread-safe. */
    interface Input extends Closeable {
        /** Fills what remains of the buffer, or throws {@link EOFException}. */
        void read(ByteBuffer into, long position) throws IOException;
    }
}
