package dev.sortie.engine.run;

import java.util.List;
import java.util.UUID;

/**
 * An immutable file of frames in order.
 *
 * @param end what it holds in all
 * @param blocks how many blocks its index lists
 * @param largestBlock the least room that a reader needs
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

    /** The bytes of the index, with which the file ends. */
    public int indexSize() {
        return blocks * IndexEntry.SIZE;
    }

    public RunSlice whole() {
        return new RunSlice(this, RunOffset.START, end);
    }
}
