/**
 * Which replicas there are, and how they fare. Hazelcast finds them and says when one is lost, and Jet starts and cancels work
 * on them. Its member port carries ids only. Each replica also polls the others' status over the peer port, which notices a
 * pause long before Hazelcast gives a member up.
 */
@NullMarked
package dev.sortie.cluster.membership;

import org.jspecify.annotations.NullMarked;
