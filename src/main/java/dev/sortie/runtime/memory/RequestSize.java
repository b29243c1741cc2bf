package dev.sortie.runtime.memory;

/**
 * The memory of a usual large request, in bytes.
 *
 * @param minimum its minimum reservation
 * @param idle the part of that with which it can go on, however slowly
 */
public record RequestSize(long minimum, long idle) {
    /** For a budget that keeps no reserve for other callers, and takes nothing from idle requests. */
    static final RequestSize UNKNOWN = new RequestSize(0, 0);

    /** What stays guaranteed to an idle request that was admitted with {@code admitted} bytes. */
    long floorOf(long admitted) {
        return admitted - Math.clamp(admitted - idle, 0, minimum - idle);
    }
}
