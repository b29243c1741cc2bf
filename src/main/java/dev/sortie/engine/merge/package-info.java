/**
 * The k-way merge of runs, and seeking in its result without making it.
 *
 * <p>No two frames are equal, so any frame cuts every run at one exact mark. {@link dev.sortie.engine.merge.ParallelMerge} uses such
 * cuts to give each thread a range of keys, and {@link dev.sortie.engine.merge.RankSelector} to find a page, a shard or a byte.
 */
@NullMarked
package dev.sortie.engine.merge;

import org.jspecify.annotations.NullMarked;
