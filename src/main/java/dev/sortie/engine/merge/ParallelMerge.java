package dev.sortie.engine.merge;

import dev.sortie.engine.limit.GroupingSink;
import dev.sortie.engine.limit.LimitSpec;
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
 * <p>Each source has a window of frames in memory. Let {@code bound} be the smallest of the windows' last frames. Every
 * unread frame is greater, so the frames {@code <= bound} form a complete range of the output. With windows [1 4 9], [2 3
 * 6] and [5 7 8], the bound is 6 and the range is [1 4], [2 3 6], [5]. A worker copies these pieces out and merges them,
 * while the next worker refills the windows and claims the next range. With {@code unique},
 * a run holds one frame per group, so including the bound's whole group keeps each group in one range. If a source may hold
 * more, the groups are thinned out after the merge, on one thread.
 *
 * <p>The minimum memory is one block per source: a single worker then merges directly from the windows. The merge also
 * falls back to this mode when its memory is revoked.
 */
public final class ParallelMerge implements AutoCloseable {
    /** The preferred window size in blocks, so that a range is large enough to repay the cost of finding it. */
    private static final int BLOCKS_PER_WINDOW = 4;

    /** The preferred minimum size of a range, so that the sink gets large writes. */
    private static final int PREFERRED_RANGE = 512 << 10;

    private static final int MIN_BUFFER = 4 << 10;

    private final MemoryReservation reservation;
    private final ResultWriter writer;
    private final List<MergeInput> windows = new ArrayList<>();
    private NativeBuffer region;
    private long windowBytes;

    /** The memory per source, in blocks: its window plus a copy and an output per worker, at half the usual size. */
    public static int blocksPerSource(int workers) {
        return BLOCKS_PER_WINDOW / 2 * (1 + 2 * workers);
    }

    /** Merges the sources into {@code writer}. */
    public static void run(
            List<? extends FrameSource> sources, ResultWriter writer, MemoryReservation reservation, int maxWorkers)
            throws IOException {
        if (writer.isUnique() && (writer.keepsSeveral() || sources.stream().anyMatch(FrameSource::hasDuplicates))) {
            try (GroupingSink groups = new GroupingSink(writer, reservation)) {
                merge(
                        sources,
                        new ResultWriter(groups, LimitSpec.EVERYTHING),
                        reservation,
                        maxWorkers,
                        GroupingSink.COPIES);
                groups.finish();
            }
        } else {
            merge(sources, writer, reservation, maxWorkers, 0);
        }
    }

    /** It leaves the sink memory for {@code sinkCopies} copies of a range. */
    private static void merge(
            List<? extends FrameSource> sources,
            ResultWriter writer,
            MemoryReservation reservation,
            int maxWorkers,
            int sinkCopies)
            throws IOException {
        try (ParallelMerge merge = new ParallelMerge(sources, writer, reservation)) {
            // A further round follows whenever a source has a block that is larger than its window.
            while (!merge.windows.isEmpty() && !writer.isComplete()) {
                int workers = merge.layOutWindows(maxWorkers, sinkCopies);
                if (workers > 1) {
                    merge.inParallel(workers);
                }
                merge.inPlace();
            }
        }
    }

    /** Chooses smaller windows, and then fewer workers, if memory is short. Returns the number of workers. */
    private int layOutWindows(int maxWorkers, int sinkCopies) {
        long blocks = windows.stream().mapToLong(MergeInput::minCapacity).sum();
        int workers = writer.workers(maxWorkers);
        long scale = Math.clamp(PREFERRED_RANGE / Math.max(1, blocks), BLOCKS_PER_WINDOW, 4 * BLOCKS_PER_WINDOW);
        while (scale > 1 && !isAffordable(reservation, scale * blocks, workers, sinkCopies)) {
            if (scale >= BLOCKS_PER_WINDOW || workers == 1) {
                scale /= 2;
            } else {
                workers--;
            }
        }
        try (NativeBuffer _ = region) {
            region = reservation.growable(scale * blocks * (1 + workers));
            region.resize(scale * blocks);
            windowBytes = 0;
            for (MergeInput window : windows) {
                int capacity = (int) scale * window.minCapacity();
                window.moveTo(region, windowBytes, capacity);
                windowBytes += capacity;
            }
        }
        return scale > 1 ? workers : 1;
    }

    private static boolean isAffordable(MemoryReservation reservation, long windowBytes, int workers, int sinkCopies) {
        long needed = workers == 1 ? windowBytes + PREFERRED_RANGE : windowBytes * (1 + 2 * workers + sinkCopies);
        return windowBytes < Integer.MAX_VALUE / 2 && reservation.canAfford(needed);
    }

    private ParallelMerge(List<? extends FrameSource> sources, ResultWriter writer, MemoryReservation reservation) {
        this.reservation = reservation;
        this.writer = writer;
        this.region = reservation.growable(0);
        sources.forEach(source -> windows.add(new MergeInput(source, region)));
    }

    @Override
    public void close() {
        region.close();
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
        int size = Math.clamp(windowBytes, MIN_BUFFER, PREFERRED_RANGE / 2);
        // A sink that groups or sorts again needs a few times the size of a batch.
        try (NativeBuffer buffer = reservation.allocate(reservation.canAfford(4L * size) ? size : MIN_BUFFER)) {
            OrderedPipeline.run(1, ticket -> new RangeWorker(buffer, 0, ticket));
        }
    }

    private final class RangeWorker implements OrderedPipeline.Worker {
        private final LoserTree tree = new LoserTree(region, windows.size());
        private final ResultWriter.Buffer output;

        /** The offset of this worker's copy of its range, or 0 if it merges directly from the windows. */
        private final long copy;

        private int commonDepth;

        RangeWorker(NativeBuffer buffer, long copy, OrderedPipeline.Ticket ticket) {
            this.output = writer.new Buffer(region, buffer, ticket::await);
            this.copy = copy;
        }

        @Override
        public boolean claim() {
            if (writer.isComplete() || (copy > 0 && reservation.isRevokeRequested())) {
                return false;
            }
            windows.forEach(MergeInput::refill);
            windows.removeIf(MergeInput::isExhausted);
            if (windows.isEmpty() || windows.stream().anyMatch(MergeInput::isEmpty)) {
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
