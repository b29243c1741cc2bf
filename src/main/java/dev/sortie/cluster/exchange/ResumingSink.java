package dev.sortie.cluster.exchange;

import dev.sortie.lane.Sink;
import dev.sortie.memory.Region;
import java.io.IOException;

/** Counts what a sink has had, so that a merge that is run again does not give it that twice. */
final class ResumingSink implements Sink {
    private final Sink sink;
    private long delivered;
    private long toDrop;
    private boolean writing;

    ResumingSink(Sink sink) {
        this.sink = sink;
    }

    long delivered() {
        return delivered;
    }

    /** Drops so many bytes before it passes any on. */
    void drop(long bytes) {
        toDrop = bytes;
    }

    /** Whether the sink itself has failed, which no other copy of a run can fix. */
    boolean hasFailed() {
        return writing;
    }

    @Override
    public void write(Region region, long from, int length) throws IOException {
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
