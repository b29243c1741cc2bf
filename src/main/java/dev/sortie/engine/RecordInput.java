package dev.sortie.engine;

import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Layout;
import dev.sortie.runtime.memory.MemoryReservation;

/** Records to sort in {@code reservation}. {@code knownLength} is their bytes if sampling reached the end, else -1. */
public record RecordInput(BlockSource blocks, Layout layout, MemoryReservation reservation, long knownLength) {}
