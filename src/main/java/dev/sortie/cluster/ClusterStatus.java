package dev.sortie.cluster;

import dev.sortie.cluster.membership.ReplicaStatus;
import java.util.List;

/**
 * The cluster as one replica sees it.
 *
 * @param replicas those that answer now
 * @param unresponsive the names of those that do not answer now, but are not yet lost
 * @param missing the names of those that the catalog knows, and that are lost
 * @param majority whether this replica is in touch with a leader, and so with a majority of the voters
 */
public record ClusterStatus(
        List<Replica> replicas,
        List<String> unresponsive,
        List<String> missing,
        boolean majority,
        long runsShortOfCopies) {
    /** A replica, with its memory and disk in bytes. */
    public record Replica(
            String name,
            long memoryUsed,
            long memoryLimit,
            long diskUsed,
            long diskQuota,
            boolean voter,
            boolean leader,
            boolean full,
            boolean leaving,
            long clockSkewSeconds) {
        static Replica of(ReplicaStatus status, long clockSkewSeconds) {
            return new Replica(
                    status.name(),
                    status.memoryUsed(),
                    status.memoryLimit(),
                    status.diskUsed(),
                    status.diskQuota(),
                    status.voter(),
                    status.leader(),
                    status.isFull(),
                    status.leaving(),
                    clockSkewSeconds);
        }
    }
}
