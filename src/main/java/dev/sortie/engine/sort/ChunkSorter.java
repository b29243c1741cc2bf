package dev.sortie.engine.sort;

import dev.sortie.engine.limit.GroupFilter;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sorts the frames in a worker's buffer, and copies them to a {@link SortBuffer} as a {@link Chunk}. */
public final class ChunkSorter {
    private final NativeBuffer frames;
    private final LimitSpec limitSpec;
    private final int maxFrames;
    private final SortEntries entries;
    private final RadixSorter sorter;
    private int count;
    private int length;

    /** It takes up to {@code heap} bytes of the heap. */
    public ChunkSorter(NativeBuffer frames, LimitSpec limitSpec, int heap) {
        this.frames = frames;
        this.limitSpec = limitSpec;
        this.maxFrames = maxFrames(heap);
        this.entries = new SortEntries(frames);
        this.sorter = new RadixSorter(entries);
    }

    /** The most frames that can be sorted at once with {@code heap} bytes. */
    public static int maxFrames(int heap) {
        return Math.max(1, heap / SortEntries.SPACE);
    }

    /** Sorts the {@code frameCount} frames in the first {@code frameBytes} bytes, and drops what {@code unique} would. */
    public void sort(int frameBytes, int frameCount) {
        if (frameCount > entries.capacity()) {
            entries.allocate(Math.clamp(frameCount + frameCount / 8, frameCount, maxFrames));
        }
        length = frameBytes;
        count = entries.create(0, length, 0);
        sorter.sort(count, 0);
        if (limitSpec.isUnique()) {
            dropDuplicates(new GroupFilter(limitSpec));
        }
    }

    private void dropDuplicates(GroupFilter groups) {
        int end = count;
        count = 0;
        length = 0;
        for (int entry = 0; entry < end; entry++) {
            keep(groups.add(frames, entries.frameToCopy(entry, end)));
        }
        keep(groups.endGroup());
    }

    private void keep(long frame) {
        if (frame != GroupFilter.NONE) {
            entries.refer(count++, frame);
            length += Frame.size(frames, frame);
        }
    }

    int count() {
        return count;
    }

    public int length() {
        return length;
    }

    /** Copies the frames in order, and samples one every {@code stride} bytes. A long frame may be sampled repeatedly. */
    Chunk copyTo(NativeBuffer region, long start, int stride) {
        long position = Frame.position(frames, 0);
        int[] sample = new int[length / stride + 1];
        int sampled = 0;
        // If all chunks began their samples alike, these would cluster at a few quantiles.
        long nextSample = new SplittableRandom(position).nextInt(stride);
        int offset = 0;
        for (int entry = 0; entry < count; entry++) {
            long frame = entries.frameToCopy(entry, count);
            int size = Frame.size(frames, frame);
            // Another worker may be copying to the bytes after the chunk.
            if (offset + size + NativeBuffer.STEP <= length) {
                region.append(start + offset, frames, frame, size);
            } else {
                region.put(start + offset, frames, frame, size);
            }
            for (; nextSample < offset + size; nextSample += stride) {
                sample[sampled++] = offset;
            }
            offset += size;
        }
        return new Chunk(start, start + length, position, Arrays.copyOf(sample, sampled));
    }
}
