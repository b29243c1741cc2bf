package dev.sortie.io.volume;

import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.WriteBehind;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes a range of a draft, past the page cache where the file system allows that. An output is written once and then
 * synced, so caching it would gain nothing, and filling the cache takes a quarter of the CPU time of a whole sort.
 */
final class VolumeWriter implements DraftWriter {
    /** Divides every part size, so that only the end of a file is no whole chunk. */
    private static final int CHUNK = 1 << 20;

    private static final int MAX_CHUNKS = 6;

    private final VolumeStore store;
    private final String path;
    private final Path file;
    private final FileChannel cached;
    private final long offset;
    private final Arena memory = Arena.ofShared();
    private final WriteBehind<Integer> chunks = new WriteBehind<>(
            _ -> newChunk(),
            MAX_CHUNKS,
            Thread.ofPlatform().name("sortie-writer").daemon().factory(),
            this::writeChunk);
    private @Nullable FileChannel direct;

    /** {@code path} is what errors name, and {@code file} the draft. */
    VolumeWriter(VolumeStore store, String path, Path file, long offset) {
        this.store = store;
        this.path = path;
        this.file = file;
        this.offset = offset;
        this.cached =
                store.onVolume(path, () -> FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
    }

    /** Direct I/O needs memory that is aligned to the file system's blocks. */
    private ByteBuffer newChunk() {
        return memory.allocate(CHUNK, CHUNK).asByteBuffer();
    }

    @Override
    public void write(ByteBuffer bytes) {
        store.metrics().add(Count.STORE_WRITTEN_BYTES, bytes.remaining());
        chunks.write(bytes);
    }

    private int writeChunk(int index, ByteBuffer chunk) {
        long start = offset + (long) index * CHUNK;
        FileChannel channel = chunk.remaining() == CHUNK ? direct() : cached;
        return store.onVolume(path, () -> {
            try {
                channel.write(chunk, start);
            } catch (IOException e) {
                // Some file systems accept the flag but not the write. Any other failure shows again below.
                chunk.rewind();
            }
            while (chunk.hasRemaining()) {
                cached.write(chunk, start + chunk.position());
            }
            return chunk.limit();
        });
    }

    private synchronized FileChannel direct() {
        if (direct == null) {
            try {
                direct = FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS, directOption());
            } catch (IOException | ReflectiveOperationException | UnsupportedOperationException unsupported) {
                direct = cached;
            }
        }
        return direct;
    }

    /** {@code O_DIRECT}. Naming its class in the source would draw a compiler warning that cannot be suppressed. */
    private static OpenOption directOption() throws ReflectiveOperationException {
        return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                .getField("DIRECT")
                .get(null);
    }

    /** Closes the file here, because a network file system may report a failed write only then. */
    @Override
    public List<String> finish() {
        chunks.finish();
        return store.onVolume(path, () -> {
            cached.close();
            return List.of();
        });
    }

    @Override
    public void close() {
        chunks.close();
        memory.close();
        IOUtils.closeQuietly(direct, cached);
    }
}
