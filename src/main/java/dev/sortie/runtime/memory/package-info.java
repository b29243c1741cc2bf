/**
 * The memory budget that all requests share, and the buffers allocated from it.
 *
 * <p>A request is admitted with a {@link dev.sortie.runtime.memory.MemoryReservation} of the minimum it needs to finish.
 * Memory beyond that is revocable: when others need it, the request spills, even if its client has stalled. Sort buffers
 * are off-heap, so the limit does not depend on the garbage collector.
 */
@NullMarked
package dev.sortie.runtime.memory;

import org.jspecify.annotations.NullMarked;
