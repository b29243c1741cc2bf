package dev.sortie.lane;

import dev.sortie.memory.Region;
import dev.sortie.store.Frame;
import java.io.IOException;

/** Brings a selection of sorted frames to a sink, through one buffer for each lane. */
public final class Delivery {
    private final Sink sink;
    private final boolean takesFrames;
    private final Selection.Keep keep;
    private final boolean counted;
    private long toSkip;
    private long remaining;

    public Delivery(Sink sink, Selection selection) {
        this.sink = sink;
        this.takesFrames = sink.takesFrames();
        this.keep = selection.keep();
        this.counted = selection.isBounded();
        this.toSkip = selection.skip();
        this.remaining = selection.limit();
    }

    /** Frames can be counted off only in order, so a bounded selection gets one lane. */
    public int lanes(int wanted) {
        return counted ? 1 : wanted;
    }

    /** Whether frames are dropped by group, so that a lane's part must not end inside one. */
    public boolean isUnique() {
        return keep != Selection.Keep.ALL;
    }

    public boolean isComplete() {
        return remaining == 0 || sink.isFull();
    }

    /** One lane's buffer. Whatever fills it up is written in the lane's turn. */
    public final class Buffer {
        private static final long NONE = -1;

        private final Region frames;
        private final Region buffer;
        private final int capacity;
        private final Lanes.Turn turn;
        private int length;

        /** The frame to keep of the group that is passing. */
        private long candidate = NONE;

        /** Takes the region in which the frames lie, and the one that is to be the buffer. */
        public Buffer(Region frames, Region buffer, Lanes.Turn turn) {
            this.frames = frames;
            this.buffer = buffer;
            this.capacity = (int) buffer.size();
            this.turn = turn;
        }

        public void add(long frame) throws IOException {
            if (keep == Selection.Keep.ALL) {
                copy(frame);
            } else if (candidate == NONE || !Frame.sameGroup(frames, candidate, frame)) {
                endGroup();
                candidate = frame;
            } else if (keep == Selection.Keep.LAST) {
                candidate = frame;
            }
        }

        /** Ends the lane's part. */
        public void finish() throws IOException {
            endGroup();
            flush();
        }

        private void endGroup() throws IOException {
            if (candidate != NONE) {
                copy(candidate);
                candidate = NONE;
            }
        }

        private void copy(long frame) throws IOException {
            if (counted && !countOff()) {
                return;
            }
            int skipped = takesFrames ? 0 : Frame.recordOffset(frames, frame);
            int size = Frame.size(frames, frame) - skipped;
            if (size > capacity - length) {
                flush();
                if (size > capacity) {
                    sink.write(frames, frame + skipped, size);
                    return;
                }
            }
            buffer.put(length, frames, frame + skipped, size);
            length += size;
        }

        private boolean countOff() {
            if (toSkip > 0) {
                toSkip--;
                return false;
            }
            boolean wanted = remaining > 0;
            remaining -= wanted ? 1 : 0;
            return wanted;
        }

        private void flush() throws IOException {
            turn.await();
            if (length > 0) {
                sink.write(buffer, 0, length);
                length = 0;
            }
        }
    }
}
