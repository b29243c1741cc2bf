package dev.sortie.engine.sort;

import dev.sortie.engine.limit.GroupFilter;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sorts the frames in a worker's buffer, and copies them to a {@link SortBuffer} as a {@link Chunk}. */
public final class ChunkSorter {
    /** The bytes for each frame that the sort needs after the last one. Their alignment takes the buffer's overhang. */
    public static final int SCRATCH_PER_FRAME = SortEntries.SPACE;

    private final NativeBuffer frames;
    private final SortEntries entries;
    private int count;
    private int length;

    /** Sorts the {@code count} frames in the first {@code length} bytes, and drops what {@code unique} would. */
    public ChunkSorter(NativeBuffer frames, int length, int count, LimitSpec limitSpec) {
        this.frames = frames;
        long first = Partitioning.aligned(length);
        this.entries = new SortEntries(frames, first, first + (long) count * SortEntries.SPACE);
        this.count = count;
        this.length = length;
        entries.create(0, length, 0);
        new RadixSorter(entries).sort(count, 0);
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
