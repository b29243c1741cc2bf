package dev.sortie.cluster.membership;

import dev.sortie.cluster.peer.Endpoint;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a replica reports about itself. Memory and disk are in bytes.
 *
 * @param cluster null until the replica belongs to a cluster
 * @param room the bytes that both its quota and its volumes can still take
 * @param volumeFull whether a volume is full, regardless of the quota
 * @param leaving whether it is stopping for good, and wants its vote and its copies taken over
 * @param time its wall-clock time
 * @param damagedRuns its copies that await replacement; the list may be truncated
 * @param taskGroups the task groups that it coordinates
 */
public record ReplicaStatus(
        String name,
        @Nullable String cluster,
        long memoryUsed,
        long memoryLimit,
        long diskUsed,
        long diskQuota,
        long room,
        boolean volumeFull,
        boolean draining,
        boolean leaving,
        boolean voter,
        boolean leader,
        Instant time,
        Set<UUID> damagedRuns,
        Set<UUID> taskGroups) {
    static final Endpoint<Boolean, ReplicaStatus> ENDPOINT =
            new Endpoint<>("/v1/status", Boolean.class, ReplicaStatus.class);

    private static final long MIN_ROOM = 1 << 20;

    public boolean isFull() {
        return room < MIN_ROOM;
    }
}
