package dev.sortie.engine.sort;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;

/** A cursor over the sorted frames of a {@link SortBuffer}. */
public final class SortedBuffer {
    /** Beyond this many bytes of a frame, the hardware prefetcher takes over. */
    private static final int MAX_PREFETCH = 512;

    private final NativeBuffer region;
    private final SortEntries entries;
    private final long frameBytes;
    private final int averageFrame;
    private final int end;
    private int next;

    /** Is told when a worker needs the buffer, and how far the delivery has got. */
    interface Guard {
        Guard NONE = new Guard() {};

        default <T> T reading(IOSupplier<T> step) throws IOException {
            return step.get();
        }

        /** Within {@link #reading}, a step that may block and does not touch the buffer. */
        default void waiting(IORunnable step) throws IOException {
            step.run();
        }

        /** Within {@link #reading}, and in order: the frames of all entries before this one have been written. */
        default void deliveredUpTo(int entry) {}
    }

    /** Covers the first {@code end} entries. */
    SortedBuffer(NativeBuffer region, SortEntries entries, int end, long frameBytes) {
        this.region = region;
        this.entries = entries;
        this.end = end;
        this.frameBytes = frameBytes;
        this.averageFrame = (int) Math.max(Frame.HEADER, frameBytes / Math.max(1, entries.count()));
    }

    /** A new cursor, at an entry with which a worker's range began. */
    SortedBuffer from(int entry) {
        SortedBuffer rest = new SortedBuffer(region, entries, end, frameBytes);
        rest.next = entry;
        return rest;
    }

    boolean liesIn(NativeBuffer buffer) {
        return region.equals(buffer);
    }

    public int remaining() {
        return end - next;
    }

    /** The total size of the remaining records. This reads every frame's header. */
    public long recordBytes() {
        if (remaining() == entries.count()) {
            // In input order, the headers are read without cache misses.
            return RunOffset.measure(region, 0, frameBytes).bytes();
        }
        return IntStream.range(next, end)
                .mapToLong(index -> Frame.recordLength(region, frame(index)))
                .sum();
    }

    /** Writes the remaining frames, with up to one worker per buffer. */
    public void deliver(ResultWriter writer, List<NativeBuffer> buffers) throws IOException {
        deliver(writer, buffers, Guard.NONE);
    }

    void deliver(ResultWriter writer, List<NativeBuffer> buffers, Guard guard) throws IOException {
        int share = (int) Math.max(1, buffers.getFirst().size() * 7 / 8 / averageFrame);
        Iterator<NativeBuffer> free = buffers.iterator();
        int workers = writer.workers(remaining() > share ? buffers.size() : 1);
        OrderedPipeline.run(workers, ticket -> new OrderedPipeline.Worker() {
            private final ResultWriter.Buffer buffer =
                    writer.new Buffer(region, free.next(), () -> guard.waiting(ticket::await));
            private int from;
            private int to;

            @Override
            public boolean claim() throws IOException {
                return next < end && !writer.isComplete() && guard.reading(this::takeRange);
            }

            private boolean takeRange() {
                from = next;
                long shareEnd = entries.at(next) + (long) share * SortEntries.SIZE;
                to = entries.indexOf(entries.endOfTie(shareEnd, entries.at(end)));
                to = writer.isUnique() ? endOfGroup(to - 1) : to;
                next = to;
                return true;
            }

            @Override
            public void work() throws IOException {
                guard.reading(() -> {
                    gather(entries.at(from), entries.at(to), buffer);
                    guard.deliveredUpTo(to);
                    return true;
                });
            }
        });
    }

    private void gather(long from, long to, ResultWriter.Buffer buffer) throws IOException {
        RadixSorter sorter = new RadixSorter(entries, 0);
        for (long group = from, groupEnd; group < to; group = groupEnd) {
            groupEnd = entries.endOfTie(group + SortEntries.PREFETCH_GROUP, to);
            entries.prefetch(group, groupEnd, Math.min(averageFrame, MAX_PREFETCH) - 1);
            sorter.breakTies(group, groupEnd);
            for (long entry = group; entry < groupEnd; entry += SortEntries.SIZE) {
                buffer.add(entries.frame(entry));
            }
        }
        buffer.finish();
    }

    /** Binary search works despite deferred ties, because each tie holds whole groups or lies within one group. */
    private int endOfGroup(int member) {
        int low = member + 1;
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            if (Frame.sameGroup(region, frame(member), frame(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long frame(int index) {
        return entries.frame(entries.at(index));
    }
}
