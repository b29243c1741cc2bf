/**
 * The one memory budget, and the buffers drawn on it.
 *
 * <p>A request is admitted with a {@link dev.sortie.runtime.memory.MemoryReservation} on the least memory with which it can finish. What it
 * takes beyond that is on loan: once others need it, the request is refused more and spills, even if
 * its upload has stalled. Sort buffers are {@link
 * dev.sortie.runtime.memory.NativeBuffer}s outside the Java heap, so the budget holds whatever the garbage collector does.
 */
@NullMarked
package dev.sortie.runtime.memory;

import org.jspecify.annotations.NullMarked;
