package dev.sortie.engine.limit;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;

/** Brings a selection of sorted frames to a sink, through one buffer for each lane. */
public final class ResultWriter {
    private final FrameSink sink;
    private final boolean takesFrames;
    private final LimitSpec.Keep keep;
    private final boolean counted;
    private long toSkip;
    private long remaining;

    public ResultWriter(FrameSink sink, LimitSpec limitSpec) {
        this.sink = sink;
        this.takesFrames = sink.takesFrames();
        this.keep = limitSpec.keep();
        this.counted = limitSpec.isBounded();
        this.toSkip = limitSpec.skip();
        this.remaining = limitSpec.limit();
    }

    /** Frames can be counted off only in order, so a bounded selection gets one lane. */
    public int workers(int wanted) {
        return counted ? 1 : wanted;
    }

    /** Whether frames are dropped by group, so that a lane's part must not end inside one. */
    public boolean isUnique() {
        return keep != LimitSpec.Keep.ALL;
    }

    public boolean isComplete() {
        return remaining == 0 || sink.isFull();
    }

    /** One lane's buffer. Whatever fills it up is written in the lane's turn. */
    public final class Buffer {
        private static final long NONE = -1;

        private final NativeBuffer frames;
        private final NativeBuffer buffer;
        private final int capacity;
        private final OrderedPipeline.Ticket ticket;
        private int length;

        /** The frame to keep of the group that is passing. */
        private long candidate = NONE;

        /** Takes the region in which the frames lie, and the one that is to be the buffer. */
        public Buffer(NativeBuffer frames, NativeBuffer buffer, OrderedPipeline.Ticket ticket) {
            this.frames = frames;
            this.buffer = buffer;
            this.capacity = (int) buffer.size();
            this.ticket = ticket;
        }

        public void add(long frame) throws IOException {
            if (keep == LimitSpec.Keep.ALL) {
                copy(frame);
            } else if (candidate == NONE || !Frame.sameGroup(frames, candidate, frame)) {
                endGroup();
                candidate = frame;
            } else if (keep == LimitSpec.Keep.LAST) {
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
            if (counted && !countAgainstLimit()) {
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

        private boolean countAgainstLimit() {
            if (toSkip > 0) {
                toSkip--;
                return false;
            }
            boolean wanted = remaining > 0;
            remaining -= wanted ? 1 : 0;
            return wanted;
        }

        private void flush() throws IOException {
            ticket.await();
            if (length > 0) {
                sink.write(buffer, 0, length);
                length = 0;
            }
        }
    }
}
