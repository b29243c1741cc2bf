/**
 * A replica among others. {@link dev.sortie.cluster.Cluster} puts it together from the packages below this one, each of which
 * gives one job to something that is made for it:
 *
 * <ul>
 *   <li>{@code consensus}: agreeing on what exists, by Raft;
 *   <li>{@code membership}: finding replicas, and starting and cancelling work on them, by Hazelcast and Jet;
 *   <li>{@code peer}: moving data, by HTTP, on which {@code exchange} and {@code repair} build.
 * </ul>
 *
 * <p>Safety rests on the catalog alone. Membership and health only decide whom to ask and when to give up, so a wrong guess
 * about a replica costs time, and never data.
 *
 * <p>A lone replica is the same code with no peers. It starts no Hazelcast member, and opens no port.
 */
@NullMarked
package dev.sortie.cluster;

import org.jspecify.annotations.NullMarked;
