package dev.sortie.store;

/**
 * A place between two frames of a run, told by all that precedes it.
 *
 * @param records how many frames precede it
 * @param bytes the bytes of their records, which is what they take in a result
 * @param offset the bytes of the frames themselves
 */
public record Mark(long records, long bytes, long offset) {
    public static final Mark START = new Mark(0, 0, 0);

    public Mark plus(Mark other) {
        return new Mark(records + other.records, bytes + other.bytes, offset + other.offset);
    }

    public Mark minus(Mark other) {
        return new Mark(records - other.records, bytes - other.bytes, offset - other.offset);
    }
}
