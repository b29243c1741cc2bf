package dev.sortie.io.volume;

import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.WriteBehind;
import dev.sortie.runtime.memory.HugePages;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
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
    /** With smaller chunks, the workers wait for the writing threads to be scheduled. */
    private static final int CHUNK = 4 << 20;

    private static final int MAX_CHUNKS = 4;

    /** Direct I/O needs aligned lengths. This divides every part size, so that only the end of a file is no multiple. */
    private static final int ALIGNMENT = 1 << 20;

    private final VolumeStore store;
    private final String path;
    private final Path file;
    private final FileChannel cached;
    private final long offset;
    private final HugePages memory;
    private final WriteBehind<Integer> chunks;
    private @Nullable FileChannel direct;

    /** {@code path} is what errors name, and {@code file} the draft. */
    VolumeWriter(VolumeStore store, String path, Path file, long offset) {
        this.store = store;
        this.path = path;
        this.file = file;
        this.offset = offset;
        this.cached =
                store.onVolume(path, () -> FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
        this.memory = new HugePages(MAX_CHUNKS * CHUNK);
        this.chunks = new WriteBehind<>(
                index -> memory.view(index * CHUNK, CHUNK),
                MAX_CHUNKS,
                Thread.ofPlatform().name("sortie-writer").daemon().factory(),
                this::writeChunk);
    }

    @Override
    public void write(ByteBuffer bytes) {
        store.metrics().add(Count.STORE_WRITTEN_BYTES, bytes.remaining());
        chunks.write(bytes);
    }

    private int writeChunk(int index, ByteBuffer chunk) {
        long start = offset + (long) index * CHUNK;
        FileChannel channel = chunk.hasRemaining() && chunk.remaining() % ALIGNMENT == 0 ? direct() : cached;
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
