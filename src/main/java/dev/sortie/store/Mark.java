package dev.sortie.store;

import dev.sortie.memory.Region;

/**
 * A place between two frames of a run, told by all that precedes it.
 *
 * @param records how many frames precede it
 * @param bytes the bytes of their records, which is what they take in a result
 * @param offset the bytes of the frames themselves
 */
public record Mark(long records, long bytes, long offset) {
    public static final Mark START = new Mark(0, 0, 0);

    /** Counts the consecutive frames that end within a limit. */
    public static Mark measure(Region frames, long from, long limit) {
        long records = 0;
        long bytes = 0;
        long at = from;
        while (at < limit && at + Frame.size(frames, at) <= limit) {
            records++;
            bytes += Frame.recordLength(frames, at);
            at += Frame.size(frames, at);
        }
        return new Mark(records, bytes, at - from);
    }

    public Mark plus(Mark other) {
        return new Mark(records + other.records, bytes + other.bytes, offset + other.offset);
    }

    public Mark minus(Mark other) {
        return new Mark(records - other.records, bytes - other.bytes, offset - other.offset);
    }
}
