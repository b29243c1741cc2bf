package dev.sortie.cluster;

import dev.sortie.engine.storage.DiskQuota;
import dev.sortie.job.Replicas;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The callers' disk quotas. One that is set counts the caller's files on all replicas together. A caller who has none may, if there
 * are several, fill nine tenths of each replica's quota, so that the others find room for their copies on every replica. Thread-safe.
 */
public final class CallerQuotas implements DiskQuota.CallerLimit {
    /** Writes go by a figure of the other replicas that is at most this old. The check before a commit asks anew. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    private final Map<String, Long> quotas;
    private final BooleanSupplier severalCallers;
    private final DiskQuota local;
    private final CallerUsage usage;
    private final Replicas replicas;
    private final Map<String, Reading> elsewhere = new ConcurrentHashMap<>();

    private record Reading(long bytes, long nanoTime) {}

    /** {@code quotas} are in bytes. */
    public CallerQuotas(Map<String, Long> quotas, BooleanSupplier severalCallers, Cluster cluster) {
        this.quotas = quotas;
        this.severalCallers = severalCallers;
        this.local = cluster.jobContext().engine().storage().quota();
        this.usage = cluster.usage();
        this.replicas = cluster.jobContext().replicas();
    }

    /** The most that a caller may store on all replicas together. */
    public long quotaOf(String caller) {
        return quotas.getOrDefault(caller, shareOf(caller, replicas.totalQuota()));
    }

    private long shareOf(String caller, long quota) {
        return !caller.isEmpty() && severalCallers.getAsBoolean() ? quota - quota / 10 : quota;
    }

    @Override
    public void checkWrite(String caller, long bytes) {
        Reading last = elsewhere.get(caller);
        boolean surelyFits = last != null
                && System.nanoTime() - last.nanoTime < MAX_AGE.toNanos()
                && local.usedBy(caller) + last.bytes + bytes <= quotas.getOrDefault(caller, 0L);
        if (!surelyFits) {
            checkHere(caller, bytes);
        }
    }

    @Override
    public void checkHere(String caller, long bytes) {
        checkAnywhere(caller, bytes);
        long limit = local.currentLimit();
        long share = shareOf(caller, limit);
        if (!quotas.containsKey(caller) && share < limit && local.usedBy(caller) + bytes > share) {
            throw exceeded(
                    "This needs more than the " + share + " bytes that one caller may store on a replica.", share);
        }
    }

    @Override
    public void checkAnywhere(String caller, long bytes) {
        Long quota = quotas.get(caller);
        if (quota == null) {
            return;
        }
        try (RequestContext _ = RequestContext.forCaller(caller)) {
            Reading now = new Reading(usage.elsewhere().disk(), System.nanoTime());
            elsewhere.put(caller, now);
            if (local.usedBy(caller) + now.bytes + bytes > quota) {
                throw exceeded(
                        "This needs more than your disk quota of " + quota + " bytes, in which every copy counts.",
                        quota);
            }
        }
    }

    private static ProblemException exceeded(String cause, long limit) {
        return ErrorCode.QUOTA_EXCEEDED
                .because(cause
                        + " GET /v1/usage shows what you store. Delete jobs, or ask the operator for a larger quota.")
                .pastLimit(limit);
    }
}
