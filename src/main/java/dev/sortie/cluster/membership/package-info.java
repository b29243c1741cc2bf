/**
 * Membership and failure detection. Hazelcast finds the replicas and declares one lost, and Jet starts and cancels work
 * on them. The member port carries only ids. Each replica also polls the others' status over the peer port, which
 * detects a pause long before Hazelcast does.
 */
@NullMarked
package dev.sortie.cluster.membership;

import org.jspecify.annotations.NullMarked;
