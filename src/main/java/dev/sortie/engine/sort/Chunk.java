package dev.sortie.engine.sort;

/**
 * Sorted frames at {@code [start, end)} of a {@link SortBuffer}. They come from one stretch of the input.
 *
 * @param position the input position of one of them, by which chunks are put in input order
 * @param sample the offsets of some of them, from {@code start}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared with equals.
record Chunk(long start, long end, long position, int[] sample) {}
