package dev.sortie.engine.sort;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.memory.Swar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A max-heap of the N smallest frames in a sort buffer. The key at its top is the cutoff: a later record that does not
 * sort before the cutoff cannot be among the first N, and is not even encoded. The buffer is compacted to the heap's
 * frames whenever it holds more than 2N.
 *
 * <p>Only {@link #filter} is thread-safe.
 */
public final class TopN {
    /** With a larger limit most records pass the cutoff, so a heap gains little. The runs are truncated instead. */
    public static final int MAX_LIMIT = 100_000;

    private final SortBuffer buffer;
    private final NativeBuffer region;
    private final long[] heap;
    private int size;

    /** The offset of the first frame that the heap has not seen. */
    private long offered;

    private volatile byte @Nullable [] cutoff;

    public TopN(SortBuffer buffer, int limit) {
        this.buffer = buffer;
        this.region = buffer.region();
        this.heap = new long[Math.max(1, limit)];
    }

    /** The filter for records that are later in the input than all appended so far, or null if any may be needed. */
    public FrameCollector.@Nullable KeyFilter filter() {
        byte[] bound = cutoff;
        return bound == null
                ? null
                : (key, from, length) -> Swar.compare(key, from, from + length, bound, 0, bound.length) < 0;
    }

    /** Adds the newly appended frames to the heap, and tightens the cutoff. */
    public void update() {
        buffer.awaitCopies();
        offerNewFrames();
        if (buffer.count() > 2L * heap.length) {
            Arrays.sort(heap);
            buffer.retain(heap);
            restart();
            offerNewFrames();
        }
        if (size == heap.length) {
            byte[] largest = SortPosition.of(region, heap[0]).key();
            byte[] bound = cutoff;
            if (bound == null || Arrays.compareUnsigned(largest, bound) < 0) {
                cutoff = largest;
            }
        }
    }

    /** Call after the buffer has been cleared. The cutoff remains valid. */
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
