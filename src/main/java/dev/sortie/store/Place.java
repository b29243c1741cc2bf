package dev.sortie.store;

import dev.sortie.memory.Region;
import java.util.Arrays;

/** A place in the order of frames, held apart from any buffer: a key and a position. */
@SuppressWarnings("ArrayRecordComponent") // Places are compared by order, never by equals.
public record Place(byte[] key, long position) implements Comparable<Place> {
    public static Place of(Region region, long frame) {
        return new Place(
                region.toArray(frame + Frame.HEADER, Frame.keyLength(region, frame)), Frame.position(region, frame));
    }

    /** Under {@code unique}: the place just before the first frame of this frame's group. */
    public static Place beforeGroup(Region region, long frame) {
        int length = Frame.groupLength(region, frame);
        return length < 0 ? of(region, frame) : new Place(region.toArray(frame + Frame.HEADER, length), -1);
    }

    @Override
    public int compareTo(Place other) {
        int byKey = Arrays.compareUnsigned(key, other.key);
        return byKey != 0 ? byKey : Long.compare(position, other.position);
    }
}
