package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;

/** A point in the sort order: a copy of a frame's key and input position. */
@SuppressWarnings("ArrayRecordComponent") // Used only with compareTo, never with equals.
public record SortPosition(byte[] key, long position) implements Comparable<SortPosition> {
    public static SortPosition of(NativeBuffer region, long frame) {
        return new SortPosition(
                region.toArray(frame + Frame.HEADER, Frame.keyLength(region, frame)), Frame.position(region, frame));
    }

    /** With {@code unique}: the point just before the first frame of this frame's group. */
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
