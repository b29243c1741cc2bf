/**
 * The peer port, which carries all users' data: blocks to sort, merged slices, copies of runs and the Raft log.
 *
 * <p>A connection begins with a {@link dev.sortie.cluster.peer.Challenge}, switches to TLS unless that is disabled, and
 * then speaks HTTP/1.1. A request is a signed JSON message. A response is a sequence of frames: signed messages and
 * plain data. Bulk data is always pulled, so TCP is its flow control, and a lost replica breaks only its own streams.
 *
 * <p>To add a call, declare an {@code Endpoint} constant, serve it with {@code PeerServer.answer} or {@code stream},
 * and add its names to the list that {@code WireFormatTest} checks.
 */
@NullMarked
package dev.sortie.cluster.peer;

import org.jspecify.annotations.NullMarked;
