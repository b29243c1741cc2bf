/**
 * The peer port, which carries all that holds users' data: blocks to sort, merged slices, copies of runs and the Raft log.
 *
 * <p>A connection begins with a {@link dev.sortie.cluster.peer.Challenge} on the cluster's secret, goes on in TLS unless that
 * is switched off, and then speaks HTTP/1.1. A request is a signed JSON message. Its response is a sequence of frames: signed
 * messages, and plain data. Bulk data is always pulled, as a response, so TCP is its flow control, and a lost replica breaks
 * only its own streams.
 */
@NullMarked
package dev.sortie.cluster.peer;

import org.jspecify.annotations.NullMarked;
