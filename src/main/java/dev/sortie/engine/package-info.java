/**
 * The external sort behind the HTTP API, jobs and the command line.
 *
 * <p><b>In memory.</b> An {@link dev.sortie.engine.InputReader} samples a body and infers its layout. A {@link
 * dev.sortie.record.reader.RecordEncoder} turns each record into a frame: its key bytes, its input position and the
 * record. {@link dev.sortie.engine.ExternalSort} buffers the frames in sorted chunks, merges these at the end, and
 * copies the records out.
 *
 * <p><b>Spilling.</b> When the buffer reaches its share of the memory budget, it is merged, written as a run and cleared.
 * At the end the last buffer is spilled too, and the runs are merged directly into the response. If there are more runs
 * than the fan-in, the smallest are merged first. With a fan-in of 4, and runs of 100, 100, 100, 100 and 30 MB, one merge
 * of 100 and 30 leaves four: 130 MB are written twice, and the rest once.
 *
 * <p><b>With a limit,</b> a top-N heap rejects most records before they are encoded, and no run is longer than the limit.
 * <b>With {@code unique},</b> a run holds one record per group, and the merge drops duplicates across runs.
 *
 * <p><b>Threads.</b> Every step runs on an {@link dev.sortie.runtime.thread.OrderedPipeline}. One worker reads a block
 * while the others encode, sort and append theirs. {@code RunGenerator} says which thread spills.
 */
@NullMarked
package dev.sortie.engine;

import org.jspecify.annotations.NullMarked;
