package dev.sortie.engine.run;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;

/**
 * A place between two frames of a run, told by all that precedes it.
 *
 * @param records how many frames precede it
 * @param bytes the bytes of their records, which is what they take in a result
 * @param offset the bytes of the frames themselves
 */
public record RunOffset(long records, long bytes, long offset) {
    public static final RunOffset START = new RunOffset(0, 0, 0);

    /** Counts the consecutive frames that end within a limit. */
    public static RunOffset measure(NativeBuffer frames, long from, long limit) {
        long records = 0;
        long bytes = 0;
        long at = from;
        while (at < limit && at + Frame.size(frames, at) <= limit) {
            records++;
            bytes += Frame.recordLength(frames, at);
            at += Frame.size(frames, at);
        }
        return new RunOffset(records, bytes, at - from);
    }

    public RunOffset plus(RunOffset other) {
        return new RunOffset(records + other.records, bytes + other.bytes, offset + other.offset);
    }

    public RunOffset minus(RunOffset other) {
        return new RunOffset(records - other.records, bytes - other.bytes, offset - other.offset);
    }
}
