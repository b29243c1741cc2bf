package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;

/** A place in the order of frames, held apart from any buffer: a key and a position. */
@SuppressWarnings("ArrayRecordComponent") // Places are compared by order, never by equals.
public record SortPosition(byte[] key, long position) implements Comparable<SortPosition> {
    public static SortPosition of(NativeBuffer region, long frame) {
        return new SortPosition(
                region.toArray(frame + Frame.HEADER, Frame.keyLength(region, frame)), Frame.position(region, frame));
    }

    /** Under {@code unique}: the place just before the first frame of this frame's group. */
    public static SortPosition beforeGroup(NativeBuffer region, long frame) {
        int length = Frame.groupLength(region, frame);
        return length < 0 ? of(region, frame) : new SortPosition(region.toArray(frame + Frame.HEADER, length), -1);
    }

    @Override
    public int compareTo(SortPosition other) {
        int byKey = Arrays.compareUnsigned(key, other.key);
        return byKey != 0 ? byKey : Long.compare(position, other.position);
    }
}
