package dev.sortie.engine.storage;

import dev.sortie.runtime.caller.CallerCounts;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the bytes of a {@link Storage}, in all and for each caller, and refuses those beyond a limit. Thread-safe. */
public final class DiskQuota {
    private final @Nullable Long setting;
    private final LongSupplier freeSpace;
    private final long limit;
    private final AtomicLong used;
    private final CallerCounts usedByCaller = new CallerCounts();
    private volatile CallerLimit callerLimit = new CallerLimit() {};

    /** Limits what one caller stores. Each check throws unless the caller may have {@code bytes} more than it has. */
    public interface CallerLimit {
        /** Before each write to this replica. It may use the other replicas' cached usage. */
        default void checkWrite(String caller, long bytes) {}

        /** For bytes that are bound for this replica. */
        default void checkHere(String caller, long bytes) {}

        /** For bytes that may go to any replica. */
        default void checkAnywhere(String caller, long bytes) {}
    }

    /** Without a {@code setting}, the limit is 4/5 of the sum of the free space and the files. */
    DiskQuota(@Nullable Long setting, long used, LongSupplier freeSpace) {
        this.setting = setting;
        this.freeSpace = freeSpace;
        this.used = new AtomicLong(used);
        usedByCaller.add("", used);
        this.limit = setting != null ? setting : derivedLimit();
    }

    private long derivedLimit() {
        return (used() + freeSpace.getAsLong()) / 5 * 4;
    }

    public void limitCallers(CallerLimit newLimit) {
        callerLimit = newLimit;
    }

    /** The limit as of the start. */
    public long limit() {
        return limit;
    }

    /** A derived limit falls as other processes fill the volumes, so that replicas which share one do not fill it together. */
    public long currentLimit() {
        return setting != null ? limit : Math.min(limit, derivedLimit());
    }

    public long used() {
        return used.get();
    }

    public long usedBy(String caller) {
        return usedByCaller.get(caller);
    }

    public Map<String, Long> usedByCaller() {
        return usedByCaller.all();
    }

    /** Throws if {@code bytes} more would exceed the replica's quota. Reserves nothing. */
    public void checkRoom(long bytes) {
        long now = currentLimit();
        if (bytes > now - used()) {
            throw exceeded(now);
        }
    }

    /** Throws if {@code bytes} more on this replica would exceed the current caller's quota. Reserves nothing. */
    public void checkCallerRoom(long bytes) {
        callerLimit.checkHere(RequestContext.caller(), bytes);
    }

    /** Likewise for bytes that may go to any replica. */
    public void checkCallerRoomInCluster(long bytes) {
        callerLimit.checkAnywhere(RequestContext.caller(), bytes);
    }

    /** Counts bytes that are about to be written, or throws. The caller's own quota applies only if {@code limited}. */
    void charge(String caller, long bytes, boolean limited) {
        long now = currentLimit();
        if (limited) {
            callerLimit.checkWrite(caller, bytes);
        }
        if (used.addAndGet(bytes) > now) {
            used.addAndGet(-bytes);
            throw exceeded(now);
        }
        usedByCaller.add(caller, bytes);
    }

    void refund(String caller, long bytes) {
        used.addAndGet(-bytes);
        usedByCaller.add(caller, -bytes);
    }

    void transfer(String from, String to, long bytes) {
        usedByCaller.add(from, -bytes);
        usedByCaller.add(to, bytes);
    }

    private static ProblemException exceeded(long limit) {
        String detail = "The service's disk quota of " + limit
                + " bytes is used up. Jobs must be deleted or expire, or disk-quota be raised.";
        return ErrorCode.DISK_FULL.because(detail).pastLimit(limit);
    }
}
