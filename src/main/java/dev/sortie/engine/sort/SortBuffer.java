package dev.sortie.engine.sort;

import dev.sortie.engine.run.RunOffset;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorted chunks of frames, followed by the space to merge them: see {@link Partitioning}. One thread at a time may call
 * it, but the copies for which it has made room run in parallel.
 */
public final class SortBuffer implements AutoCloseable {
    /** The maximum size, set by the number of bits for a frame's offset in a sort entry. */
    public static final long MAX_SIZE = 1L << SortEntries.REFERENCE_BITS;

    /** Bounds the heap that describes the chunks, which {@code unique} or many small files can make very short. */
    private static final int MAX_CHUNKS = 1 << 17;

    private final NativeBuffer region;
    private final Partitioning partitioning;

    /** For the frames as they were at the last append. Fewer frames fit it too. */
    private Partitioning.Layout layout;

    private long size;
    private long count;
    private int chunkCount;

    // The outcome of the copies, guarded by this object's monitor.
    private final List<Chunk> chunks = new ArrayList<>();
    private int copiesEnded;

    /** {@code outputSize} is that of the buffers through which up to {@code workers} will write the result. */
    public SortBuffer(NativeBuffer region, int outputSize, int workers) {
        this.region = region;
        this.partitioning = new Partitioning(outputSize, workers);
        this.layout = partitioning.layOut(0, 0, 0);
    }

    NativeBuffer region() {
        return region;
    }

    /** The total size of the frames. */
    public long size() {
        return size;
    }

    public long count() {
        return count;
    }

    /** The total size of the records. This reads every frame's header. */
    public long recordBytes() {
        return RunOffset.measure(region, 0, size).bytes();
    }

    /** The memory that it takes, with the space for the merge. */
    public long footprint() {
        return region.size();
    }

    /**
     * Makes room for a chunk, or returns null if the buffer may not grow. An empty buffer waits for memory instead. The
     * caller must run the returned copy, and needs no lock for that.
     */
    public @Nullable Runnable tryReserve(ChunkSorter chunk) {
        Partitioning.Layout larger = partitioning.layOut(size + chunk.length(), count + chunk.count(), chunkCount + 1);
        // It must not shrink while others copy to it.
        long needed = Math.max(region.size(), larger.end());
        if (count == 0) {
            region.resize(needed);
        } else if (chunkCount == MAX_CHUNKS || !region.tryResize(needed)) {
            return null;
        }
        layout = larger;
        long start = size;
        size += chunk.length();
        count += chunk.count();
        chunkCount++;
        return () -> copy(chunk, start);
    }

    private void copy(ChunkSorter chunk, long start) {
        Chunk copied = null;
        try {
            copied = chunk.copyTo(region, start, partitioning.sampleStride());
        } finally {
            synchronized (this) {
                if (copied != null) {
                    chunks.add(copied);
                }
                copiesEnded++;
                notifyAll();
            }
        }
    }

    /** Returns once no copy is under way. */
    synchronized void awaitCopies() {
        OrderedPipeline.waitUninterruptibly(() -> {
            while (copiesEnded < chunkCount) {
                wait();
            }
        });
    }

    /** Compacts the buffer to the frames at these offsets, which must be in ascending order. */
    synchronized void retain(long[] frames) {
        List<Chunk> before =
                chunks.stream().sorted(Comparator.comparingLong(Chunk::start)).toList();
        chunks.clear();
        size = 0;
        int next = 0;
        for (Chunk chunk : before) {
            long start = size;
            for (; next < frames.length && frames[next] < chunk.end(); next++) {
                int length = Frame.size(region, frames[next]);
                region.put(size, region, frames[next], length);
                size += length;
            }
            if (size > start) {
                chunks.add(new Chunk(start, size, chunk.position(), new int[0]));
            }
        }
        count = frames.length;
        chunkCount = chunks.size();
        copiesEnded = chunkCount;
    }

    /** Empties the buffer and releases its memory. */
    public synchronized void clear() {
        awaitCopies();
        size = 0;
        count = 0;
        chunkCount = 0;
        copiesEnded = 0;
        chunks.clear();
        layout = partitioning.layOut(0, 0, 0);
        region.resize(0);
    }

    /** Prepares the merge. Nothing may be appended until {@link #clear} is called. */
    public synchronized SortedBuffer sort(boolean unique, int threads) {
        awaitCopies();
        if (chunks.size() < chunkCount) {
            throw new IllegalStateException("A chunk was not copied");
        }
        chunks.sort(Comparator.comparingLong(Chunk::position));
        Partitions partitions = new Partitions(region, chunks, layout, unique);
        partitions.cut(threads);
        return new SortedBuffer(region, partitions);
    }

    @Override
    public void close() {
        region.close();
    }
}
