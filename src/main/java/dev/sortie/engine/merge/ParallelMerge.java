package dev.sortie.engine.merge;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A parallel k-way merge of sorted sources, local or remote.
 *
 * <p>Each source has a window of frames in memory. No frame yet unread can come before the smallest of the windows' last
 * frames, so all up to that bound are a complete range of keys. A lane claims that range by copying its pieces out of
 * the windows, and merges them while the next lane claims the next range. Under {@code unique} no source holds two frames
 * of a group, so taking the bound's whole group keeps every group within one range.
 *
 * <p>The least that it needs is one block for each source: then a single lane merges straight from the windows. It
 * falls back on that lane, too, when its memory is wanted back.
 */
public final class ParallelMerge {
    /** Windows hold so many blocks, where memory allows, so that a range is worth the cost of cutting it. */
    private static final int BLOCKS_PER_WINDOW = 4;

    /** Ranges are not made smaller than this, where memory allows, so that the sink gets large writes. */
    private static final int PREFERRED_RANGE = 512 << 10;

    private static final int MIN_BUFFER = 4 << 10;

    private final MemoryReservation reservation;
    private final ResultWriter writer;
    private final List<MergeInput> windows = new ArrayList<>();
    private final NativeBuffer region;
    private final long windowBytes;

    /** The memory that each source takes, in blocks, in a merge by so many lanes. */
    public static int blocksPerSource(int workers) {
        return BLOCKS_PER_WINDOW / 2 * (1 + 2 * workers);
    }

    /** Merges the sources into the delivery. */
    public static void run(
            List<? extends FrameSource> sources, ResultWriter writer, MemoryReservation reservation, int maxWorkers)
            throws IOException {
        long blocks = sources.stream().mapToLong(FrameSource::largestBlock).sum();
        int workers = writer.workers(maxWorkers);
        long scale = Math.clamp(PREFERRED_RANGE / Math.max(1, blocks), BLOCKS_PER_WINDOW, 4 * BLOCKS_PER_WINDOW);
        while (scale > 1 && !isAffordable(reservation, scale * blocks, workers)) {
            if (scale >= BLOCKS_PER_WINDOW || workers == 1) {
                scale /= 2;
            } else {
                workers--;
            }
        }
        try (NativeBuffer region = reservation.growable(scale * blocks * (1 + workers))) {
            ParallelMerge merge = new ParallelMerge(sources, (int) scale, region, writer, reservation);
            if (workers > 1 && scale > 1) {
                merge.inParallel(workers);
            }
            merge.inPlace();
        }
    }

    private static boolean isAffordable(MemoryReservation reservation, long windowBytes, int workers) {
        return windowBytes < Integer.MAX_VALUE / 2
                && reservation.canAfford(
                        workers == 1 ? windowBytes + PREFERRED_RANGE : windowBytes * (1 + 2 * workers));
    }

    private ParallelMerge(
            List<? extends FrameSource> sources,
            int scale,
            NativeBuffer region,
            ResultWriter writer,
            MemoryReservation reservation) {
        this.reservation = reservation;
        this.writer = writer;
        this.region = region;
        long start = 0;
        for (FrameSource source : sources) {
            windows.add(new MergeInput(source, region, start, scale * source.largestBlock()));
            start += (long) scale * source.largestBlock();
        }
        this.windowBytes = start;
        region.resize(windowBytes);
    }

    private void inParallel(int workers) throws IOException {
        List<NativeBuffer> buffers = new ArrayList<>();
        region.resize(windowBytes * (1 + workers));
        try {
            OrderedPipeline.run(workers, ticket -> {
                buffers.add(reservation.allocate(windowBytes));
                return new RangeWorker(buffers.getLast(), windowBytes * buffers.size(), ticket);
            });
        } finally {
            buffers.forEach(NativeBuffer::close);
            region.resize(windowBytes);
        }
    }

    private void inPlace() throws IOException {
        try (NativeBuffer buffer = reservation.allocate(Math.clamp(windowBytes, MIN_BUFFER, PREFERRED_RANGE / 2))) {
            OrderedPipeline.run(1, ticket -> new RangeWorker(buffer, 0, ticket));
        }
    }

    private final class RangeWorker implements OrderedPipeline.Worker {
        private final LoserTree tree = new LoserTree(region, windows.size());
        private final ResultWriter.Buffer output;

        /** Where in the region this lane keeps its copy of a range; 0 if it works on the windows themselves. */
        private final long copy;

        private int commonDepth;

        RangeWorker(NativeBuffer buffer, long copy, OrderedPipeline.Ticket ticket) {
            this.output = writer.new Buffer(region, buffer, ticket);
            this.copy = copy;
        }

        @Override
        public boolean claim() {
            if (writer.isComplete() || (copy > 0 && reservation.isRevokeRequested())) {
                return false;
            }
            windows.forEach(MergeInput::refill);
            windows.removeIf(MergeInput::isEmpty);
            if (windows.isEmpty()) {
                return false;
            }
            long bound = windows.getFirst().last();
            for (MergeInput window : windows) {
                bound = Frame.compare(region, window.last(), bound, 0) < 0 ? window.last() : bound;
            }
            take(bound);
            return true;
        }

        private void take(long bound) {
            commonDepth = writer.isUnique() ? Math.max(0, Frame.groupLength(region, bound)) : Integer.MAX_VALUE;
            long free = copy;
            for (MergeInput window : windows) {
                long from = window.first();
                long to = window.takeThrough(bound, writer.isUnique());
                if (from < to) {
                    commonDepth = Frame.mismatch(region, from, bound, 0, commonDepth);
                    if (copy > 0) {
                        region.put(free, region, from, to - from);
                        tree.add(free, free + to - from);
                        free += to - from;
                    } else {
                        tree.add(from, to);
                    }
                }
            }
        }

        @Override
        public void work() throws IOException {
            tree.drain(commonDepth, output);
            output.finish();
        }
    }
}
