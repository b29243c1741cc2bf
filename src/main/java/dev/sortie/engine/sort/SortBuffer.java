package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Frames in input order, followed by the space for their {@link SortEntries}. Not thread-safe. */
public final class SortBuffer {
    /** The maximum size, set by the number of bits for a frame's offset in a sort entry. */
    public static final long MAX_SIZE = 1L << SortEntries.REFERENCE_BITS;

    /** A frame boundary is recorded about this often, in bytes, so that threads can create entries in parallel. */
    private static final int STRETCH = 4 << 20;

    static final int CACHE_LINE = 64;

    private static final int HUGE_PAGE = 2 << 20;

    private final NativeBuffer region;
    private final List<Stretch> stretches = new ArrayList<>();

    /** The offset up to which pages have been pre-faulted. {@link #prepareRoom} advances it toward {@link #wanted}. */
    private final AtomicLong populated = new AtomicLong();

    private volatile long wanted;
    private long size;
    private int count;

    /** The offset and the index of the first frame in a stretch. */
    private record Stretch(long offset, int index) {}

    public SortBuffer(NativeBuffer region) {
        this.region = region;
    }

    /** The memory needed to hold and sort {@code frames} frames with a total size of {@code bytes}. */
    public static long footprint(long bytes, long frames) {
        return bytes + CACHE_LINE + 2 * frames * SortEntries.SIZE;
    }

    NativeBuffer region() {
        return region;
    }

    /** The total size of the frames. */
    public long size() {
        return size;
    }

    public int count() {
        return count;
    }

    /**
     * Pre-faults the pages for coming frames, which in a new process can take longer than encoding them. Any thread may
     * call this at any time, so that the page faults do not happen in a worker's turn, while the others wait.
     *
     * <p>It includes the space for the entries. A machine that runs short would otherwise lose that much more to the very
     * spill that is to relieve it.
     */
    public void prepareRoom() {
        for (long from = populated.get(); from + HUGE_PAGE <= wanted; from = populated.get()) {
            if (populated.compareAndSet(from, from + HUGE_PAGE)) {
                region.populate(from, HUGE_PAGE);
            }
        }
    }

    /** Appends whole frames, or returns false if the buffer may not grow. An empty buffer waits for memory instead. */
    public boolean tryAppend(NativeBuffer frames, int length, int frameCount) {
        long needed = footprint(size + length, (long) count + frameCount);
        if (count == 0) {
            region.resize(needed);
        } else if (!region.tryResize(needed)) {
            return false;
        }
        if (count == 0 || size - stretches.getLast().offset() >= STRETCH) {
            stretches.add(new Stretch(size, count));
        }
        region.put(size, frames, 0, length);
        size += length;
        count += frameCount;
        wanted = needed;
        return true;
    }

    /** Compacts the buffer to the frames at these offsets, which must be in ascending order. */
    void retain(long[] frames) {
        size = 0;
        for (long frame : frames) {
            int length = Frame.size(region, frame);
            region.put(size, region, frame, length);
            size += length;
        }
        count = frames.length;
        stretches.subList(1, stretches.size()).clear();
    }

    /** Empties the buffer and releases its memory. */
    public void clear() {
        size = 0;
        count = 0;
        stretches.clear();
        wanted = 0;
        populated.set(0);
        region.resize(0);
    }

    /**
     * Sorts the frames. Nothing may be appended until {@link #clear} is called.
     *
     * @param limit how many of the first frames to return
     * @param deferredBytes ties whose frames total up to about this size are sorted only when they are written out. Must
     *     be 0 with a limit, which might fall inside a tie.
     */
    public SortedBuffer sort(long limit, long deferredBytes, int threads) {
        long first = Math.ceilDiv(size, CACHE_LINE) * CACHE_LINE;
        SortEntries entries = new SortEntries(region, first, count);
        AtomicInteger next = new AtomicInteger();
        OrderedPipeline.fork(Math.min(threads, stretches.size()), _ -> {
            for (int index = next.getAndIncrement(); index < stretches.size(); index = next.getAndIncrement()) {
                Stretch stretch = stretches.get(index);
                long end =
                        index + 1 < stretches.size() ? stretches.get(index + 1).offset() : size;
                entries.create(entries.at(stretch.index()), stretch.offset(), end);
            }
        });
        if (!entries.inOrder()) {
            int depth = PrefixRanks.apply(region, entries, threads);
            new ParallelSorter(entries, threads).sort(depth, (int) (deferredBytes * count / size));
        }
        return new SortedBuffer(region, entries, (int) Math.min(count, limit), size);
    }
}
