/**
 * The catalog's replicated log. MicroRaft elects, replicates and commits. This package gives it a disk and a network,
 * and does what Raft leaves to its user:
 *
 * <ul>
 *   <li>{@code Discovery} founds the cluster once, and introduces new replicas to it.
 *   <li>{@code VoterSelection} keeps up to five replicas voting. The others are <em>observers</em>, which follow the
 *       committed entries in memory ({@code ObserverFeed}).
 *   <li>{@code Proposer} and {@code ReadIndex} let any replica write and read through the leader.
 * </ul>
 *
 * <p>Raft is safe only if a voter never forgets a vote or an entry. The invariant that ensures this: <b>a member id
 * belongs to one log file, and is never reused</b>. For example, A and B commit an entry that C lacks, and B's disk is
 * wiped. Under its old id, B could now elect C and lose the entry. Instead B returns with a new id, and votes only
 * after the leader has added it and it has caught up. A lone replica is a group of one.
 *
 * <p>All code runs on one {@code EventLoop}, and does I/O only through a {@code Network} and a {@code Disk}. Tests
 * replace these three to simulate a cluster.
 */
@NullMarked
package dev.sortie.cluster.consensus;

import org.jspecify.annotations.NullMarked;
