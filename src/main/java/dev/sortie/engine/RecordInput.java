package dev.sortie.engine;

import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.memory.MemoryReservation;

/**
 * Records that are ready to be sorted.
 *
 * @param reservation the memory to sort them in
 * @param knownLength the input's size in bytes if sampling reached its end, otherwise -1
 */
public record RecordInput(BlockSource blocks, Layout layout, MemoryReservation reservation, long knownLength) {}
