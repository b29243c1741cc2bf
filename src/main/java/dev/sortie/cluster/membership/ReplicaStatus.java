package dev.sortie.cluster.membership;

import dev.sortie.cluster.peer.Endpoint;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a replica says of itself. Memory and disk are in bytes.
 *
 * @param cluster null until it belongs to one
 * @param room what its quota and its volumes can still take
 * @param volumeFull whether a volume is full, whatever the quota
 * @param time by its own clock
 * @param damagedRuns some of its copies that await replacement
 * @param taskGroups those that it coordinates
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
        boolean voter,
        boolean leader,
        Instant time,
        Set<UUID> damagedRuns,
        Set<UUID> taskGroups) {
    static final Endpoint<Boolean, ReplicaStatus> ENDPOINT =
            new Endpoint<>("/v1/status", Boolean.class, ReplicaStatus.class);

    private static final long LEAST_ROOM = 1 << 20;

    public boolean isFull() {
        return room < LEAST_ROOM;
    }
}
