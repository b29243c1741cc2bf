/**
 * The external sort that every interface shares.
 *
 * <p><b>The simplest case.</b> An {@link dev.sortie.engine.InputReader} reads the opening of a body and settles its layout.
 * The records are then read block by block, and each becomes a frame: its key bytes, its position and itself. The frames
 * are appended to a batch in memory. At the end of the input the batch is sorted, and its records are copied out.
 *
 * <p><b>When the batch may not grow,</b> because it has reached its share of the budget, it is sorted, written as a run
 * and emptied. At the end the last batch is written too, and the runs are merged straight into the response. If there
 * are more runs than the fan-in, the smallest are merged into larger ones first. With a fan-in of 4, and runs of 100,
 * 100, 100, 100 and 30 MB, one merge of 100 and 30 leaves four: 130 MB are written twice, and the rest once.
 *
 * <p><b>With a limit,</b> a priority queue over the batch turns most records away before they are framed, and no run is
 * longer than the limit. <b>Under {@code unique}</b> a run holds one record of each group, and the merge drops the rest.
 *
 * <p><b>With threads,</b> every step runs on {@link dev.sortie.runtime.thread.OrderedPipeline}. While one lane reads a block, the others
 * frame theirs; they append in the order of reading, and only the lane whose turn it is touches the batch or asks for
 * more memory. That lane also spills, on lanes of its own, while the upload waits. If the client stalls with
 * memory on loan that others need, the budget starts a thread that spills in that lane's stead.
 */
@NullMarked
package dev.sortie.engine;

import org.jspecify.annotations.NullMarked;
