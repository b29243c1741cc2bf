package dev.sortie.io;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntConsumer;

/** An {@link InputStream} whose subclasses implement only the read into an array. */
public abstract class BulkInputStream extends InputStream {
    /** Reports the size of each read to {@code watcher}, which may throw. Closing the result leaves {@code source} open. */
    public static InputStream watched(InputStream source, IntConsumer watcher) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = source.read(bytes, from, length);
                watcher.accept(Math.max(0, count));
                return count;
            }
        };
    }

    /** Like {@link #watched}, but closing the result closes {@code source}. */
    public static InputStream watchedAndClosed(InputStream source, IntConsumer watcher) {
        return closing(watched(source, watcher), source);
    }

    /** {@code stream}, with {@code resource} closed in its place. */
    public static InputStream closing(InputStream stream, Closeable resource) {
        return new FilterInputStream(stream) {
            @Override
            public void close() throws IOException {
                resource.close();
            }
        };
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public abstract int read(byte[] bytes, int from, int length) throws IOException;
}
