package dev.sortie.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Temporary files that are unlinked as soon as they are created, so that even a killed process leaves none behind. */
public final class UnlinkedFileDisk implements Disk {
    private final Map<Path, SharedFile> files = new ConcurrentHashMap<>();

    @Override
    public Output create(Path file) throws IOException {
        // On Unix, the JDK unlinks such a file right after opening it.
        FileChannel channel =
                FileChannel.open(file, Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE), LocalDisk.PRIVATE);
        SharedFile shared = new SharedFile(new LocalDisk.OpenFile(channel), new AtomicInteger(1));
        files.put(file, shared);
        return shared.use();
    }

    @Override
    public Input open(Path file) throws IOException {
        SharedFile shared = files.get(file);
        if (shared == null) {
            throw new NoSuchFileException(file.toString());
        }
        return shared.use();
    }

    @Override
    public Editor edit(Path file) {
        throw new UnsupportedOperationException("Only temporary files are supported");
    }

    @Override
    public void replace(Path source, Path target) {
        throw new UnsupportedOperationException("Only temporary files are supported");
    }

    @Override
    public void delete(Path file) throws IOException {
        SharedFile shared = files.remove(file);
        if (shared != null) {
            shared.release();
        }
    }

    @Override
    public void sync(Path path) {}

    /** A reference-counted open file. Its entry in the map holds one reference. */
    private record SharedFile(LocalDisk.OpenFile file, AtomicInteger users) {
        Use use() {
            users.incrementAndGet();
            return new Use(this, new AtomicBoolean());
        }

        void release() throws IOException {
            if (users.decrementAndGet() == 0) {
                file.close();
            }
        }
    }

    private record Use(SharedFile shared, AtomicBoolean closed) implements Input, Output {
        @Override
        public void write(ByteBuffer bytes) throws IOException {
            shared.file.write(bytes);
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            shared.file.read(into, position);
        }

        @Override
        public void close() throws IOException {
            if (!closed.getAndSet(true)) {
                shared.release();
            }
        }
    }
}
