package dev.sortie.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The few things that are asked of a file system. Files and directories are made private to their owner. */
public interface Disk {
    /** Makes a file that does not exist yet, to be written from start to end. */
    Output create(Path file) throws IOException;

    Input open(Path file) throws IOException;

    /** Opens a file that exists, to be changed in place. */
    Editor edit(Path file) throws IOException;

    /** Moves a file over another, all at once. */
    void replace(Path source, Path target) throws IOException;

    /** Removes a file, if it is there. Those who have it open can go on reading. */
    void delete(Path file) throws IOException;

    /** Makes a file's content, or a directory's list of names, survive a loss of power. */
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

        /** Makes what has been written survive a loss of power. */
        void sync() throws IOException;
    }

    /** A file being read. Thread-safe. */
    interface Input extends Closeable {
        /** Fills what remains of the buffer, or throws {@link EOFException}. */
        void read(ByteBuffer into, long position) throws IOException;
    }
}
