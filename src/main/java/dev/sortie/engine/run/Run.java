package dev.sortie.engine.run;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.SortPosition;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An immutable file of sorted frames: a signature, the frames in blocks, and one {@link IndexEntry} per block.
 *
 * @param end the offset after the last frame, which gives the run's totals
 * @param blocks the number of blocks
 * @param largestBlock the size of the largest block, and so the smallest buffer that can read the run
 * @param keys null for a file of version 1, whose index has no keys either
 * @param positionShift what a reader adds to each frame's position, where a job shares the run with the one that wrote it
 */
public record Run(
        UUID id,
        RunOffset end,
        int blocks,
        int largestBlock,
        @Nullable Keys keys,
        long positionShift) {
    /** "SORTRUN", and the version of the format. */
    static final long SIGNATURE = 0x534F525452554E_02L;

    private static final long SIGNATURE_OF_VERSION_1 = 0x534F525452554E_01L;

    static final int HEADER = Long.BYTES;

    /** The keys of the first and the last frame. */
    public record Keys(KeyPrefix least, KeyPrefix greatest) {}

    /** The size of the largest block in any of the runs, or 0 if there are none. */
    public static int largestBlockOf(List<Run> runs) {
        return runs.stream().mapToInt(Run::largestBlock).max().orElse(0);
    }

    public long fileSize() {
        return HEADER + end.offset() + indexSize();
    }

    /** The size of the index, which is at the end of the file. */
    public int indexSize() {
        return blocks * entrySize();
    }

    int entrySize() {
        return keys == null ? IndexEntry.SIZE_IN_VERSION_1 : IndexEntry.SIZE;
    }

    long signature() {
        return keys == null ? SIGNATURE_OF_VERSION_1 : SIGNATURE;
    }

    /** The run's start or end, if {@code position} lies outside its {@link #keys}; else null, as the file must tell. */
    public @Nullable RunOffset edgeAt(SortPosition position) {
        if (keys == null) {
            return null;
        }
        return keys.least().compareTo(position) > 0
                ? RunOffset.START
                : keys.greatest().compareTo(position) < 0 ? end : null;
    }

    /** The same file, with its records {@code parts} parts later in the input. */
    public Run shifted(int parts) {
        return new Run(id, end, blocks, largestBlock, keys, positionShift + Frame.firstPosition(parts));
    }

    public RunSlice whole() {
        return new RunSlice(this, RunOffset.START, end);
    }
}
