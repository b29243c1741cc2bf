package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A bounded priority queue of the N smallest frames of a batch, with the largest of them on top. That one's key is the
 * cut-off: a later record that does not sort before it cannot be among the first N, and need not even be framed. Frames
 * that fall out of the queue are swept from the batch now and then, so the batch stays near N frames.
 *
 * <p>One thread at a time, except for {@link #admits}.
 */
public final class TopN implements FrameCollector.KeyFilter {
    /** A greater limit gains little from a queue, as most records pass it. Its runs are cut short instead. */
    public static final int MAX_LIMIT = 100_000;

    private final SortBuffer buffer;
    private final NativeBuffer region;
    private final long[] heap;
    private int size;

    /** The end of the frames that the queue has seen. */
    private long offered;

    private volatile byte @Nullable [] cutoff;

    public TopN(SortBuffer buffer, int limit) {
        this.buffer = buffer;
        this.region = buffer.region();
        this.heap = new long[Math.max(1, limit)];
    }

    /** Whether a record that comes after all in the batch may be among the first N. */
    @Override
    public boolean admits(byte[] key, int from, int length) {
        byte[] bound = cutoff;
        return bound == null || Swar.compare(key, from, length, bound) < 0;
    }

    /** Takes in what has been appended to the batch. */
    public void update() {
        offerNewFrames();
        if (buffer.count() > 2L * heap.length) {
            Arrays.sort(heap);
            buffer.retain(heap);
            restart();
            offerNewFrames();
        }
        if (size == heap.length) {
            byte[] largest = SortPosition.of(region, heap[0]).key();
            if (admits(largest, 0, largest.length)) {
                cutoff = largest;
            }
        }
    }

    /** To be called when the batch has been emptied. The cut-off still holds. */
    public void restart() {
        size = 0;
        offered = 0;
    }

    private void offerNewFrames() {
        for (; offered < buffer.size(); offered += Frame.size(region, offered)) {
            if (size < heap.length) {
                siftUp(offered);
            } else if (precedes(offered, heap[0])) {
                siftDown(offered);
            }
        }
    }

    private void siftUp(long frame) {
        int at = size++;
        for (; at > 0 && precedes(heap[(at - 1) / 2], frame); at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
        }
        heap[at] = frame;
    }

    private void siftDown(long frame) {
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            int larger = child + 1 < size && precedes(heap[child], heap[child + 1]) ? child + 1 : child;
            if (!precedes(frame, heap[larger])) {
                break;
            }
            heap[at] = heap[larger];
            at = larger;
        }
        heap[at] = frame;
    }

    private boolean precedes(long first, long second) {
        return Frame.compare(region, first, second, 0) < 0;
    }
}
