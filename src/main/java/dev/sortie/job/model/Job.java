package dev.sortie.job.model;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.key.KeyEncoding;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.runtime.thread.TraceParent;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a job is, apart from how far it has got.
 *
 * @param uuid unique, unlike the name, which a later job may reuse
 * @param keyEncoding the version of the key encoding on the replica that created the job
 * @param ttlFrom when its ttl began to count: at its creation, and again at its success
 * @param traceParent the W3C trace context of the request that made it; null if that was not traced
 */
public record Job(
        UUID uuid,
        JobName name,
        Instant createdAt,
        JobRequest request,
        String keyEncoding,
        Instant ttlFrom,
        @Nullable String traceParent) {
    /** A new job, which belongs to the trace of the current thread. */
    public static Job of(UUID uuid, JobName name, Instant createdAt, JobRequest request) {
        String keyEncoding = KeyEncoding.of(request.sort().options().keys());
        return new Job(uuid, name, createdAt, request, keyEncoding, createdAt, RequestContext.traceParent());
    }

    /** Refuses to add to a job whose keys this version would encode in another way. Its result can still be read. */
    public void checkKeyEncoding() {
        if (!keyEncoding.equals(KeyEncoding.of(options().keys()))) {
            throw ErrorCode.CONFLICT.because(
                    "The job was begun by a version of Sortie that encodes these keys in another way. Make it again once all replicas are upgraded.");
        }
    }

    /** Whether the caller chose the id, and so can ask about the job even if its upload fails. */
    public boolean isNamedByCaller() {
        return !name.id().equals(uuid.toString());
    }

    public Instant expiresAt() {
        return ttlFrom.plus(request.ttl());
    }

    public Job withTtl(Duration ttl) {
        return new Job(uuid, name, createdAt, request.withTtl(ttl), keyEncoding, ttlFrom, traceParent);
    }

    Job withTtlFrom(Instant time) {
        return new Job(uuid, name, createdAt, request, keyEncoding, time, traceParent);
    }

    public ReadOptions options() {
        return request.sort().options();
    }

    public LimitSpec limitSpec() {
        return request.sort().limitSpec();
    }

    /** Makes the current thread work for this job and its owner, in the job's trace. */
    public RequestContext enterContext() {
        TraceParent origin = TraceParent.parse(traceParent);
        TraceParent current = RequestContext.span();
        boolean keepsSpan = origin == null || origin.isInSameTrace(current);
        return RequestContext.of(name.owner(), name.id(), keepsSpan ? current : origin);
    }
}
