package dev.sortie.record.value;

/**
 * An instant that may lie in a leap second.
 *
 * @param leap whether it lies in the leap second that follows {@code epochSecond}
 */
public record Timestamp(long epochSecond, boolean leap, int nanos) {}
