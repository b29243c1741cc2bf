package dev.sortie.engine.storage;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a replica's files take, against the most that they may. Thread-safe. */
final class Quota {
    private final long limit;
    private final AtomicLong used;

    Quota(long limit, long used) {
        this.limit = limit;
        this.used = new AtomicLong(used);
    }

    long limit() {
        return limit;
    }

    long used() {
        return used.get();
    }

    void checkRoom(long bytes) {
        if (bytes > limit - used.get()) {
            throw exceeded();
        }
    }

    /** Counts bytes that are about to be written, or refuses them. */
    void take(long bytes) {
        if (used.addAndGet(bytes) > limit) {
            used.addAndGet(-bytes);
            throw exceeded();
        }
    }

    /** Counts a change that cannot be refused. */
    void adjust(long bytes) {
        used.addAndGet(bytes);
    }

    private ProblemException exceeded() {
        return ErrorCode.DISK_FULL
                .because("The disk quota of " + limit + " bytes is used up. Delete jobs, or raise disk-quota.")
                .pastLimit(limit);
    }
}
