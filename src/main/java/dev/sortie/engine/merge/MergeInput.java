package dev.sortie.engine.merge;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSource;
import dev.sortie.runtime.memory.NativeBuffer;

/** One source's window: the frames that have been read but not yet merged, in a part of a shared buffer. */
final class MergeInput {
    /** A range takes hundreds of frames from a window. See {@link Frame#skipThrough}. */
    private static final int STRIDE = 16;

    private final FrameSource source;
    private NativeBuffer region;
    private long start;
    private int capacity;
    private long first;
    private long last;
    private long end;
    private boolean sourceEnded;

    /** The window has no room until it is {@link #moveTo moved}. */
    MergeInput(FrameSource source, NativeBuffer region) {
        this.source = source;
        this.region = region;
    }

    /** The least capacity that holds both the window's frames and any block. */
    int minCapacity() {
        return (int) Math.max(source.largestBlock(), end - first);
    }

    /** Puts the window, with its frames, at {@code newStart}. */
    void moveTo(NativeBuffer newRegion, long newStart, int newCapacity) {
        long left = end - first;
        if (left > 0) {
            newRegion.put(newStart, region, first, left);
        }
        last += newStart - first;
        region = newRegion;
        start = newStart;
        capacity = newCapacity;
        first = start;
        end = start + left;
    }

    boolean isExhausted() {
        return isEmpty() && sourceEnded;
    }

    boolean isEmpty() {
        return first == end;
    }

    long first() {
        return first;
    }

    long last() {
        return last;
    }

    /** Refills the window if it is at most half full. If it stays empty, it is exhausted or too small. */
    void refill() {
        long left = end - first;
        if (sourceEnded || (left > 0 && left > Math.min(capacity / 2, capacity - source.largestBlock()))) {
            return;
        }
        moveTo(region, start, capacity);
        int read = source.read(region, end, (int) (capacity - left));
        sourceEnded = read < 0;
        for (long limit = end + read; end < limit; end += Frame.size(region, end)) {
            last = end;
        }
    }

    /** Consumes the frames {@code <= bound}, and its whole group if {@code wholeGroup}. Returns where they end. */
    long takeThrough(long bound, boolean wholeGroup) {
        first = Frame.isAtOrBefore(region, last, bound, wholeGroup)
                ? end
                : Frame.skipThrough(region, first, end, bound, wholeGroup, STRIDE);
        return first;
    }
}
