package dev.sortie.engine.run;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.NativeBuffer;

/**
 * A boundary between two frames of a run, measured from the run's start in three units.
 *
 * @param records the number of frames before it
 * @param bytes the size of their records alone, as written to a result
 * @param offset the size of the whole frames, as stored in the file
 */
public record RunOffset(long records, long bytes, long offset) {
    public static final RunOffset START = new RunOffset(0, 0, 0);

    /** Measures the frames that start at {@code from} and end at or before {@code limit}. */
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

    /** Measures the frames that it is given. */
    public static final class Total implements FrameSink {
        private RunOffset total = START;

        @Override
        public void write(NativeBuffer region, long from, int length) {
            total = total.plus(measure(region, from, from + length));
        }

        public RunOffset get() {
            return total;
        }
    }

    public RunOffset plus(RunOffset other) {
        return new RunOffset(records + other.records, bytes + other.bytes, offset + other.offset);
    }

    public RunOffset minus(RunOffset other) {
        return new RunOffset(records - other.records, bytes - other.bytes, offset - other.offset);
    }
}
