package dev.sortie.record.frame;

import dev.sortie.runtime.memory.NativeBuffer;

/** A point in the sort order: a copy of a frame's key and input position. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared with equals.
public record SortPosition(byte[] key, long position) {
    public static SortPosition of(NativeBuffer region, long frame) {
        return new SortPosition(
                region.toArray(frame + Frame.HEADER, Frame.keyLength(region, frame)), Frame.position(region, frame));
    }

    /** With {@code unique}: the point just before the first frame of this frame's group. */
    public static SortPosition beforeGroup(NativeBuffer region, long frame) {
        int length = Frame.groupLength(region, frame);
        return length < 0 ? of(region, frame) : before(region.toArray(frame + Frame.HEADER, length));
    }

    /** The point just before all frames whose keys are {@code >= key}. */
    public static SortPosition before(byte[] key) {
        return new SortPosition(key, -1);
    }

    /** Whether a frame sorts before this point. */
    public boolean follows(NativeBuffer region, long frame) {
        int length = Frame.keyLength(region, frame);
        for (int at = 0; at < Math.min(length, key.length); at++) {
            int order = Byte.compareUnsigned(region.getByte(frame + Frame.HEADER + at), key[at]);
            if (order != 0) {
                return order < 0;
            }
        }
        return length != key.length ? length < key.length : Frame.position(region, frame) < position;
    }
}
