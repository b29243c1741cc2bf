package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The chunks of a {@link SortBuffer}, cut at common splitters. Partition p has the frames that follow splitter p - 1, up to
 * and including splitter p. Frames compare by key and position, so equal keys are divided evenly too. With {@code
 * unique}, a splitter's whole group stays with it.
 */
final class Partitions {
    /** A thread cuts this many chunks side by side, so that it fetches each splitter once for all of them. */
    private static final int CHUNKS_PER_TASK = 32;

    /** A piece has some 5 to 50 frames. See {@link Frame#skipThrough}. */
    private static final int STRIDE = 4;

    private static final int PREFETCH_DISTANCE = 1 << 10;

    private final NativeBuffer region;
    private final Partitioning.Layout layout;
    private final boolean unique;
    private final long[] starts;
    private final long[] ends;
    private final long[] splitters;

    /** {@code chunks} must be in input order. */
    Partitions(NativeBuffer region, List<Chunk> chunks, Partitioning.Layout layout, boolean unique) {
        this.region = region;
        this.layout = layout;
        this.unique = unique;
        this.starts = new long[chunks.size()];
        this.ends = new long[chunks.size()];
        for (int chunk = 0; chunk < starts.length; chunk++) {
            starts[chunk] = chunks.get(chunk).start();
            ends[chunk] = chunks.get(chunk).end();
        }
        this.splitters = layout.partitions() == 1 ? new long[0] : chooseSplitters(chunks);
    }

    /** Sorts as much of the sample as one worker may, and takes evenly spaced frames from it. */
    private long[] chooseSplitters(List<Chunk> chunks) {
        long sampled = chunks.stream().mapToLong(chunk -> chunk.sample().length).sum();
        int size = (int) Math.min(sampled, layout.maxEntries());
        SortEntries sample = new SortEntries(region);
        sample.allocate(size);
        int taken = 0;
        long seen = 0;
        for (Chunk chunk : chunks) {
            for (int offset : chunk.sample()) {
                if (taken < ++seen * size / sampled) {
                    sample.load(taken++, chunk.start() + offset, 0);
                }
            }
        }
        new RadixSorter(sample).sort(size, 0);
        int count = Math.min(layout.partitions(), size);
        return IntStream.range(1, count)
                .mapToLong(index -> sample.frame((int) ((long) index * size / count)))
                .toArray();
    }

    /** Fills the table of cuts, in one pass over each chunk. */
    void cut(int threads) {
        List<Integer> tasks = IntStream.range(0, splitters.length == 0 ? 0 : Math.ceilDiv(chunks(), CHUNKS_PER_TASK))
                .boxed()
                .toList();
        OrderedPipeline.forEach(
                tasks, threads, task -> cut(task * CHUNKS_PER_TASK, Math.min(chunks(), (task + 1) * CHUNKS_PER_TASK)));
    }

    private void cut(int firstChunk, int endChunk) {
        long[] next = Arrays.copyOfRange(starts, firstChunk, endChunk);
        long[] fetched = next.clone();
        for (int row = 0; row < splitters.length; row++) {
            prefetch(firstChunk, next, fetched);
            cutAt(row, firstChunk, next);
        }
    }

    private void prefetch(int firstChunk, long[] next, long[] fetched) {
        for (int index = 0; index < next.length; index++) {
            if (fetched[index] < next[index] + PREFETCH_DISTANCE) {
                long from = Math.max(fetched[index], next[index]);
                fetched[index] = Math.min(from + 2 * PREFETCH_DISTANCE, ends[firstChunk + index]);
                region.prefetch(from, fetched[index]);
            }
        }
    }

    private void cutAt(int row, int firstChunk, long[] next) {
        long splitter = splitters[row];
        for (int index = 0; index < next.length; index++) {
            int chunk = firstChunk + index;
            long frame = Frame.skipThrough(region, next[index], ends[chunk], splitter, unique, STRIDE);
            next[index] = frame;
            region.putInt(cell(row, chunk), (int) (frame - starts[chunk]));
        }
    }

    private long cell(int row, int chunk) {
        return layout.table() + ((long) row * starts.length + chunk) * Integer.BYTES;
    }

    Partitioning.Layout layout() {
        return layout;
    }

    int count() {
        return splitters.length + 1;
    }

    int chunks() {
        return starts.length;
    }

    /** Where a partition's piece of a chunk starts, and that of the partition before it ends. */
    long start(int partition, int chunk) {
        if (partition == 0) {
            return starts[chunk];
        }
        return partition > splitters.length ? ends[chunk] : starts[chunk] + region.getInt(cell(partition - 1, chunk));
    }

    /** A number of leading bytes that all keys of a partition share. */
    int commonDepth(int partition) {
        if (partition == 0 || partition == splitters.length) {
            return 0;
        }
        long last = splitters[partition];
        int most = unique ? Math.max(0, Frame.groupLength(region, last)) : Integer.MAX_VALUE;
        return Frame.mismatch(region, splitters[partition - 1], last, 0, most);
    }
}
