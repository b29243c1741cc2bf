/**
 * The in-memory sort, which does all its random access within a core's cache. Fetching records in sorted order from
 * all over a gigabyte takes 45 ns each, mostly for address translation, which is about what a second sort and copy cost.
 *
 * <ol>
 *   <li>Each worker sorts the frames that it has just encoded, and appends them to the {@link
 *       dev.sortie.engine.sort.SortBuffer} as a sorted <em>chunk</em>.
 *   <li>At the end, splitters from a sample divide the keys into <em>partitions</em> of about a chunk's size. A partition
 *       consists of one contiguous <em>piece</em> of each chunk.
 *   <li>Each worker takes the next partition, sorts its pieces together, and writes the records in its turn.
 * </ol>
 *
 * <p>With the chunks [1 4 7 8] and [2 3 5 9] and the splitter 4, the partitions are [1 4] [2 3] and [7 8] [5 9].
 *
 * <p>Both sorts are one radix sort of 16-byte entries. Start reading at {@code SortEntries}, then {@code RadixSorter}.
 */
@NullMarked
package dev.sortie.engine.sort;

import org.jspecify.annotations.NullMarked;
