/**
 * The catalog's replicated log, on MicroRaft. The library elects, replicates and commits. This package gives it a disk and a
 * network, and does what Raft leaves to its user:
 *
 * <ul>
 *   <li>{@code Discovery} founds the cluster once, and tells newcomers of it.
 *   <li>{@code VoterSelection} keeps up to five replicas voting. Any others are <em>observers</em>, which follow the committed
 *       entries in memory ({@code ObserverFeed}).
 *   <li>{@code Proposer} and {@code ReadIndex} let any replica write and read through the leader.
 * </ul>
 *
 * <p>A Raft member is a log file, not a replica: its id is kept in the file, and is never used again. A replica whose file
 * is lost therefore cannot vote in the name of one that promised more. A lone replica is a group of one.
 *
 * <p>All of it runs on one {@link dev.sortie.cluster.consensus.EventLoop}, and reaches the world only through that, a {@link
 * dev.sortie.cluster.consensus.Network} and a {@link dev.sortie.io.Disk}. Tests replace the three to simulate it.
 */
@NullMarked
package dev.sortie.cluster.consensus;

import org.jspecify.annotations.NullMarked;
