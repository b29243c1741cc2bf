/**
 * How a request uses several threads and still keeps its bytes in order. Reading, writing a batch and merging all run
 * on {@link dev.sortie.lane.Lanes}, and the last two hand their frames on through a {@link dev.sortie.lane.Delivery}.
 */
@NullMarked
package dev.sortie.lane;

import org.jspecify.annotations.NullMarked;
