package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Frames in input order, in one region that also has room to sort them. One thread at a time. */
public final class SortBuffer {
    /** How far an entry's reference reaches. */
    public static final long MAX_SIZE = 1L << SortEntries.REFERENCE_BITS;

    /** The frames are noted in stretches of about this size, for threads to share out. */
    private static final int STRETCH = 4 << 20;

    static final int CACHE_LINE = 64;

    private static final int HUGE_PAGE = 2 << 20;

    private final NativeBuffer region;
    private final List<Stretch> stretches = new ArrayList<>();

    /** How far the pages have been asked for, and how far they soon will be needed. */
    private final AtomicLong populated = new AtomicLong();

    private volatile long wanted;
    private long size;
    private int count;

    /** Where a stretch of frames starts, and how many come before it. */
    private record Stretch(long offset, int index) {}

    public SortBuffer(NativeBuffer region) {
        this.region = region;
    }

    /** The memory that frames take in a batch. */
    public static long footprint(long bytes, long frames) {
        return bytes + CACHE_LINE + 2 * frames * SortEntries.SIZE;
    }

    NativeBuffer region() {
        return region;
    }

    /** The bytes of its frames. */
    public long size() {
        return size;
    }

    public int count() {
        return count;
    }

    /**
     * Gets the memory for coming frames from the system, which in a fresh process can take longer than framing them. Any thread
     * may call this at any time, so that it is not done in a lane's turn, while the others wait.
     */
    public void prepareRoom() {
        long from = populated.get();
        if (from < wanted && populated.compareAndSet(from, from + HUGE_PAGE)) {
            region.populate(from, HUGE_PAGE);
        }
    }

    /** Appends whole frames, if the memory can be had. An empty batch waits for it. */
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
        wanted = size + 2L * HUGE_PAGE;
        return true;
    }

    /** Drops all frames but these, whose offsets are in ascending order. */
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

    /** Empties it, and gives its memory back. */
    public void clear() {
        size = 0;
        count = 0;
        stretches.clear();
        region.resize(0);
    }

    /**
     * Sorts it. Nothing may be appended until it is cleared.
     *
     * @param deferredBytes ties whose frames take up to about so much are sorted only as they are delivered
     */
    public SortedBuffer sortAll(long deferredBytes, int threads) {
        return new SortedBuffer(region, sort(deferredBytes, threads), count, size);
    }

    /** The same, for only so many of the first frames. It puts no tie off, as the limit might fall inside one. */
    public SortedBuffer sortFirst(long limit, int threads) {
        return new SortedBuffer(region, sort(0, threads), (int) Math.min(count, limit), size);
    }

    private SortEntries sort(long deferredBytes, int threads) {
        long first = Math.ceilDiv(size, CACHE_LINE) * CACHE_LINE;
        SortEntries entries = new SortEntries(region, first, count);
        OrderedPipeline.forEach(threads, stretches.size(), index -> {
            Stretch stretch = stretches.get(index);
            long end = index + 1 < stretches.size() ? stretches.get(index + 1).offset() : size;
            entries.create(entries.at(stretch.index()), stretch.offset(), end);
        });
        if (!entries.inOrder()) {
            new ParallelSorter(entries, threads)
                    .sort(PrefixRanks.apply(region, entries, threads), (int) (deferredBytes * count / size));
        }
        return entries;
    }
}
