/**
 * The in-memory sort. Frames are appended to a {@link dev.sortie.engine.sort.SortBuffer} in input order and stay in
 * place. A radix sort orders 16-byte entries, each holding some key bytes and a frame's offset. Each record is then
 * copied once, to the output. Start reading at {@code SortEntries}, then {@code RadixSorter}.
 */
@NullMarked
package dev.sortie.engine.sort;

import org.jspecify.annotations.NullMarked;
