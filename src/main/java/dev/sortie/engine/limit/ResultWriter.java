package dev.sortie.engine.limit;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import org.apache.commons.io.function.IORunnable;

/** Applies a {@link LimitSpec} to sorted frames and writes them to a sink, through one buffer per worker. */
public final class ResultWriter {
    private final FrameSink sink;
    private final boolean takesFrames;
    private final LimitSpec limitSpec;
    private final boolean counted;
    private long toSkip;
    private long remaining;

    public ResultWriter(FrameSink sink, LimitSpec limitSpec) {
        this.sink = sink;
        this.takesFrames = sink.takesFrames();
        this.limitSpec = limitSpec;
        this.counted = limitSpec.isBounded();
        this.toSkip = limitSpec.skip();
        this.remaining = limitSpec.limit();
    }

    /** The number of workers to use: one if there is an offset or a limit, since frames must be counted in order. */
    public int workers(int wanted) {
        return counted ? 1 : wanted;
    }

    /** Whether duplicates are dropped, in which case no group may be split between workers. */
    public boolean isUnique() {
        return limitSpec.isUnique();
    }

    /** Whether more than one frame of a group may be kept. */
    public boolean keepsSeveral() {
        return limitSpec.perGroup() > 1;
    }

    public boolean isComplete() {
        return remaining == 0 || sink.isFull();
    }

    /** One worker's output buffer. It is flushed only in the worker's turn. */
    public final class Buffer {
        private NativeBuffer frames;
        private final NativeBuffer buffer;
        private final int capacity;
        private final IORunnable awaitTurn;
        private final boolean unique = isUnique();
        private final GroupFilter groups = new GroupFilter(limitSpec);
        private int length;

        /** {@code frames} holds the frames that {@link #add} refers to; {@code buffer} collects the output. */
        public Buffer(NativeBuffer frames, NativeBuffer buffer, IORunnable awaitTurn) {
            this.frames = frames;
            this.buffer = buffer;
            this.capacity = (int) buffer.size();
            this.awaitTurn = awaitTurn;
        }

        public void add(long frame) throws IOException {
            copy(unique ? groups.add(frames, frame) : frame);
        }

        /** The size of the one frame that is still needed, or 0. */
        int pendingSize() {
            return groups.pendingSize(frames);
        }

        /** Goes on with the frames of {@code next}, to whose start it moves the one that is still needed. */
        void moveTo(NativeBuffer next) {
            groups.move(frames, next);
            frames = next;
        }

        /** Ends the worker's current range of frames, and flushes it. */
        public void finish() throws IOException {
            copy(groups.endGroup());
            flush();
        }

        private void copy(long frame) throws IOException {
            if (frame == GroupFilter.NONE || (counted && !countAgainstLimit())) {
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
            buffer.append(length, frames, frame + skipped, size);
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
            awaitTurn.run();
            if (length > 0) {
                sink.write(buffer, 0, length);
                length = 0;
            }
        }
    }
}
