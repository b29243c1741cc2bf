package dev.sortie.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reads a regular file by copying from a mapped window of it, which takes a quarter of the CPU time of a system call.
 * Callers get copies, so a later change to the file cannot affect them. One thread at a time may use it.
 */
public final class MappedFile implements Closeable {
    /** Each window takes address space, and unmapping it briefly stops every thread. */
    private static final int WINDOW = 32 << 20;

    /** Less than this is read by a system call, as it would not repay the mapping. */
    private static final int MIN_WINDOW = 2 << 20;

    private static final int MIN_READ = 64 << 10;

    private final FileChannel channel;
    private @Nullable Arena arena;
    private MemorySegment window = MemorySegment.NULL;
    private long windowStart;

    /** Takes over the channel. */
    public MappedFile(FileChannel channel) {
        this.channel = channel;
    }

    /** Reads like {@link FileChannel#read(ByteBuffer, long)}. */
    public int read(byte[] bytes, int from, int length, long position) throws IOException {
        if (!isMapped(position)) {
            long size = length < MIN_READ ? 0 : Math.min(WINDOW, channel.size() - position);
            if (size < MIN_WINDOW) {
                return channel.read(ByteBuffer.wrap(bytes, from, length), position);
            }
            unmap();
            arena = Arena.ofShared();
            window = channel.map(FileChannel.MapMode.READ_ONLY, position, size, arena);
            windowStart = position;
        }
        int count = (int) Math.min(length, windowStart + window.byteSize() - position);
        try {
            MemorySegment.copy(window, ValueLayout.JAVA_BYTE, position - windowStart, bytes, from, count);
            // The JVM reports a fault in the copy only at its next system call. The rest of a last page reads as zeros.
            if (channel.size() >= position + count) {
                return count;
            }
        } catch (InternalError fault) {
            throw new IOException("The file was cut short or could not be read", fault);
        }
        throw new IOException("The file was cut short while it was being read");
    }

    private boolean isMapped(long position) {
        return position >= windowStart && position < windowStart + window.byteSize();
    }

    private void unmap() {
        window = MemorySegment.NULL;
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            unmap();
        }
    }
}
