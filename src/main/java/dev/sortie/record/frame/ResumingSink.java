package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/** Counts the bytes delivered to a sink, so that a restarted producer does not deliver them twice. */
public final class ResumingSink implements FrameSink {
    private final FrameSink sink;
    private long delivered;
    private long toDrop;
    private boolean writing;

    public ResumingSink(FrameSink sink) {
        this.sink = sink;
    }

    public long delivered() {
        return delivered;
    }

    /** Discards the next {@code bytes} bytes. */
    public void drop(long bytes) {
        toDrop = bytes;
    }

    /** Whether the sink itself has failed, which no other copy of a run can fix. */
    public boolean hasFailed() {
        return writing;
    }

    @Override
    public void write(NativeBuffer region, long from, int length) throws IOException {
        int dropped = (int) Math.min(toDrop, length);
        toDrop -= dropped;
        if (dropped < length) {
            writing = true;
            sink.write(region, from + dropped, length - dropped);
            writing = false;
            delivered += length - dropped;
        }
    }

    @Override
    public boolean takesFrames() {
        return sink.takesFrames();
    }

    @Override
    public boolean isFull() {
        return sink.isFull();
    }
}
