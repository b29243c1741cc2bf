package dev.sortie.io.volume;

import dev.sortie.io.store.DraftWriter;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.IOUtils;

/** Writes a range of a draft, and syncs behind itself on another thread, so that little is left for the final sync. */
final class VolumeWriter implements DraftWriter {
    private static final long SYNC_EVERY = 32 << 20;

    private final VolumeStore store;
    private final String path;
    private final FileChannel channel;
    private long position;
    private long syncedTo;
    private CompletableFuture<?> sync = CompletableFuture.completedFuture(true);

    VolumeWriter(VolumeStore store, String path, FileChannel channel, long offset) {
        this.store = store;
        this.path = path;
        this.channel = channel;
        this.position = offset;
        this.syncedTo = offset;
    }

    @Override
    public void write(ByteBuffer bytes) {
        store.metrics().add(Count.STORE_WRITTEN_BYTES, bytes.remaining());
        while (bytes.hasRemaining()) {
            position += store.onVolume(path, () -> channel.write(bytes, position));
        }
        if (position - syncedTo >= SYNC_EVERY && sync.isDone()) {
            awaitSync();
            syncedTo = position;
            sync = CompletableFuture.supplyAsync(
                    () -> store.onVolume(path, this::force),
                    Thread.ofPlatform().name("sortie-sync").daemon()::start);
        }
    }

    private boolean force() throws IOException {
        channel.force(false);
        return true;
    }

    /** The kernel reports a failed write only once, so the outcome of every sync must be seen. */
    private void awaitSync() {
        try {
            sync.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : e;
        }
    }

    /** Closes the file here, because a network file system may report a failed write only then. */
    @Override
    public List<String> finish() {
        awaitSync();
        return store.onVolume(path, () -> {
            channel.close();
            return List.of();
        });
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}
