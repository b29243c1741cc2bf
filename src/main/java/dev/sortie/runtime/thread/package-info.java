/**
 * How a request uses several threads and still keeps its bytes in order. Reading, writing a batch and merging all run
 * on {@link dev.sortie.runtime.thread.OrderedPipeline}, and the last two hand their frames on through a {@link dev.sortie.engine.limit.ResultWriter}.
 */
@NullMarked
package dev.sortie.runtime.thread;

import org.jspecify.annotations.NullMarked;
