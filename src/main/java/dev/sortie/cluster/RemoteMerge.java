package dev.sortie.cluster;

import dev.sortie.lane.Selection;
import dev.sortie.link.Call;
import dev.sortie.link.Pipe;
import dev.sortie.link.PipeReader;
import dev.sortie.link.PipeWriter;
import dev.sortie.memory.Lease;
import dev.sortie.memory.Region;
import dev.sortie.merge.LocalRuns;
import dev.sortie.store.Frame;
import dev.sortie.store.FrameSource;
import dev.sortie.store.Run;
import dev.sortie.store.Slice;
import java.io.IOException;
import java.util.List;

/**
 * Has a replica merge slices of its runs and send the frames down a pipe, in blocks of whole frames, each after its length.
 */
record RemoteMerge(List<Slice> slices, Selection selection, Pipe pipe) implements Call<Worker, Boolean> {
    private static final int USUAL_BLOCK = 64 << 10;

    @Override
    public Boolean serve(Worker worker) throws IOException {
        List<Run> runs = slices.stream().map(Slice::run).toList();
        int blockSize = largestBlock();
        try (Lease lease = worker.engine.budget().admitHelper(worker.engine.floorToRead(runs) + pipe.memory());
                LocalRuns open = worker.engine.open(runs, lease);
                PipeWriter writer = worker.node.pipes().writer(pipe, lease)) {
            writer.connect();
            open.merge(slices, selection, (frames, from, length) -> {
                for (long at = from, end = from + length; at < end; ) {
                    int size = (int)
                            (end - at <= blockSize
                                    ? end - at
                                    : Frame.measure(frames, at, at + blockSize).offset());
                    writer.writeLong(size);
                    writer.write(frames.view(at, size));
                    at += size;
                }
            });
            writer.finish();
        }
        return true;
    }

    @Override
    public boolean isWork() {
        return true;
    }

    /** No frame is larger than a block of its run. */
    private int largestBlock() {
        long bytes = slices.stream().mapToLong(slice -> slice.extent().offset()).sum();
        int largest = slices.stream()
                .mapToInt(slice -> slice.run().largestBlock())
                .max()
                .orElse(0);
        return (int) Math.min(bytes, Math.max(USUAL_BLOCK, largest));
    }

    /** The frames, at the other end of the pipe. */
    FrameSource source(PipeReader reader) {
        int largestBlock = largestBlock();
        return new FrameSource() {
            // The length of the next block, once that has been read.
            private int pending;

            @Override
            public int largestBlock() {
                return largestBlock;
            }

            @Override
            public int read(Region into, long at, int room) {
                int filled = 0;
                while (pending > 0 || reader.hasMore()) {
                    pending = pending > 0 ? pending : (int) reader.readLong();
                    if (pending > room - filled) {
                        return filled;
                    }
                    reader.read(into.view(at + filled, pending));
                    filled += pending;
                    pending = 0;
                }
                return filled > 0 ? filled : -1;
            }
        };
    }
}
