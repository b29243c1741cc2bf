package dev.sortie.io;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntConsumer;

/** A stream that is written in terms of reading many bytes. */
public abstract class BulkInputStream extends InputStream {
    /** A stream whose watcher is told how many bytes each read gave, and may throw. Closing it leaves the source open. */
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

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public abstract int read(byte[] bytes, int from, int length) throws IOException;
}
