package dev.sortie.engine.limit;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/** Passes frames to a {@link ResultWriter} in batches that, unlike those of its workers, may end within a group. */
public final class GroupingSink implements FrameSink, AutoCloseable {
    /** It holds a copy of a batch, and two while it grows. */
    public static final int COPIES = 2;

    private static final int OUTPUT_SIZE = 64 << 10;

    private final ResultWriter writer;
    private final MemoryReservation reservation;

    /** The last frame of the batch before, followed by the current batch. */
    private NativeBuffer frames;

    private final NativeBuffer output;
    private final ResultWriter.Buffer buffer;

    public GroupingSink(ResultWriter writer, MemoryReservation reservation) {
        this.writer = writer;
        this.output = reservation.allocate(reservation.canAfford(4 * OUTPUT_SIZE) ? OUTPUT_SIZE : OUTPUT_SIZE / 64);
        this.reservation = reservation;
        this.frames = reservation.growable(0);
        this.buffer = writer.new Buffer(frames, output, () -> {});
    }

    @Override
    public void write(NativeBuffer region, long from, int length) throws IOException {
        long start = buffer.pendingSize();
        if (start + length > frames.size()) {
            try (NativeBuffer _ = frames) {
                frames = reservation.allocate(start + length + length / 8);
                buffer.moveTo(frames);
            }
        } else {
            buffer.moveTo(frames);
        }
        frames.put(start, region, from, length);
        for (long frame = start; frame < start + length; frame += Frame.size(frames, frame)) {
            buffer.add(frame);
        }
    }

    @Override
    public boolean isFull() {
        return writer.isComplete();
    }

    /** Ends the last group. */
    public void finish() throws IOException {
        buffer.finish();
    }

    @Override
    public void close() {
        frames.close();
        output.close();
    }
}
