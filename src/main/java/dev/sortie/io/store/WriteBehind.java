package dev.sortie.io.store;

import dev.sortie.runtime.error.ProblemException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Collects bytes in chunks of equal size, and has other threads write each full one while the next is being filled.
 * One thread at a time may call it.
 *
 * @param <R> the receipt for a chunk
 */
public final class WriteBehind<R> implements AutoCloseable {
    private final IntFunction<ByteBuffer> buffers;
    private final int maxChunks;
    private final ChunkWriter<R> writer;
    private final ExecutorService threads;

    /** The chunks that are being written, oldest first. */
    private final Deque<Pending<R>> pending = new ArrayDeque<>();

    private final List<R> receipts = new ArrayList<>();
    private @Nullable ByteBuffer filling;
    private int chunks;

    /** Writes one chunk, and throws {@code ProblemException} if it cannot. Calls overlap. */
    @FunctionalInterface
    public interface ChunkWriter<R> {
        R write(int index, ByteBuffer chunk);
    }

    private record Pending<R>(ByteBuffer buffer, CompletableFuture<R> receipt) {}

    /** {@code buffers} is asked for the chunks' memory by number, as far as it is needed, below {@code maxChunks}. */
    public WriteBehind(IntFunction<ByteBuffer> buffers, int maxChunks, ThreadFactory factory, ChunkWriter<R> writer) {
        this.threads = Executors.newCachedThreadPool(factory);
        this.buffers = buffers;
        this.maxChunks = maxChunks;
        this.writer = writer;
    }

    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            ByteBuffer chunk = filling != null ? filling : nextBuffer();
            int count = Math.min(chunk.remaining(), bytes.remaining());
            chunk.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            filling = chunk;
            if (!chunk.hasRemaining()) {
                send(chunk);
            }
        }
    }

    private void send(ByteBuffer chunk) {
        int index = chunks++;
        filling = null;
        pending.add(new Pending<>(
                chunk, CompletableFuture.supplyAsync(() -> writer.write(index, chunk.flip()), threads)));
    }

    private ByteBuffer nextBuffer() {
        return chunks < maxChunks ? buffers.apply(chunks) : awaitOldest().clear();
    }

    private ByteBuffer awaitOldest() {
        Pending<R> oldest = pending.removeFirst();
        receipts.add(ProblemException.join(oldest.receipt));
        return oldest.buffer;
    }

    /** Writes the last chunk, and returns the receipts in order. Without any bytes, there is one empty chunk. */
    public List<R> finish() {
        if (filling != null || chunks == 0) {
            send(filling != null ? filling : ByteBuffer.allocate(0));
        }
        while (!pending.isEmpty()) {
            awaitOldest();
        }
        return receipts;
    }

    /** Interrupts the writes, and waits until none can read a buffer any more. */
    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
