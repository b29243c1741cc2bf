/**
 * The k-way merge of runs, and seeking in the merged order without merging.
 *
 * <p>No two frames are equal, so any frame splits every run at one exact offset. {@link
 * dev.sortie.engine.merge.ParallelMerge} uses this to give each thread a key range, and {@link
 * dev.sortie.engine.merge.RankSelector} to find a page or a byte.
 */
@NullMarked
package dev.sortie.engine.merge;

import org.jspecify.annotations.NullMarked;
