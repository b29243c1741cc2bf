package dev.sortie.job;

import dev.sortie.lane.Selection;
import java.time.Instant;
import java.util.UUID;

/**
 * What never changes about a job.
 *
 * @param uuid its own id, which no later job of the same name shares
 */
public record Job(UUID uuid, JobName name, Instant createdAt, JobRequest request) {
    public Instant expiresAt() {
        return createdAt.plus(request.ttl());
    }

    public Selection selection() {
        return request.sort().selection();
    }
}
