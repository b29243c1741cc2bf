package dev.sortie.engine;

import dev.sortie.format.BlockSource;
import dev.sortie.format.Layout;
import dev.sortie.memory.Lease;

/**
 * Records that are ready to be sorted.
 *
 * @param lease the memory to sort them in
 * @param knownLength their bytes if they are few and have all been read, else -1
 */
public record Input(BlockSource blocks, Layout layout, Lease lease, long knownLength) {}
