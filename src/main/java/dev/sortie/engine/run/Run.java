package dev.sortie.engine.run;

import java.util.List;
import java.util.UUID;

/**
 * An immutable file of sorted frames: a signature, the frames in blocks, and one {@link IndexEntry} per block.
 *
 * @param end the offset after the last frame, which gives the run's totals
 * @param blocks the number of blocks
 * @param largestBlock the size of the largest block, and so the smallest buffer that can read the run
 */
public record Run(UUID id, RunOffset end, int blocks, int largestBlock) {
    /** "SORTRUN", and the version of the format. */
    static final long SIGNATURE = 0x534F525452554E_01L;

    static final int HEADER = Long.BYTES;

    /** The size of the largest block in any of the runs, or 0 if there are none. */
    public static int largestBlockOf(List<Run> runs) {
        return runs.stream().mapToInt(Run::largestBlock).max().orElse(0);
    }

    public long fileSize() {
        return HEADER + end.offset() + indexSize();
    }

    /** The size of the index, which is at the end of the file. */
    public int indexSize() {
        return blocks * IndexEntry.SIZE;
    }

    public RunSlice whole() {
        return new RunSlice(this, RunOffset.START, end);
    }
}
