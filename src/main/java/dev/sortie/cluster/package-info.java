/**
 * Runs jobs on several replicas. {@link dev.sortie.cluster.Cluster} assembles a replica from these packages:
 *
 * <ul>
 *   <li>{@code consensus}: agreeing on the catalog, with Raft;
 *   <li>{@code membership}: finding replicas, and starting and cancelling work on them, with Hazelcast and Jet;
 *   <li>{@code peer}: moving data over HTTP, for {@code exchange} (sorting, merging) and {@code repair} (copies).
 * </ul>
 *
 * <p>Safety rests on the catalog alone. Membership and health only decide whom to ask and when to give up, so a wrong
 * guess about a replica costs time, and never data.
 *
 * <p>A lone replica runs the same code with no peers. It starts no Hazelcast member, and opens no port.
 */
@NullMarked
package dev.sortie.cluster;

import org.jspecify.annotations.NullMarked;
