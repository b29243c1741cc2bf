package dev.sortie.engine.storage;

import dev.sortie.io.Disk;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Files that stay open between readers, which spares a lookup the opening of every run. A file has one reader at a time,
 * since an interrupt closes it. Thread-safe.
 */
final class IdleFiles {
    private static final int MAX_FILES = 256;

    /** A file is opened anew after this time, which shows whether it is still there. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    /** The least recently used first. */
    private final SequencedMap<UUID, OpenFile> idle = new LinkedHashMap<>();

    /** A file with the {@link System#nanoTime} of its opening. */
    record OpenFile(Disk.Input input, long openedAt) {}

    /** An idle file, which the caller then owns, or null. */
    synchronized @Nullable OpenFile take(UUID id) {
        OpenFile file = idle.remove(id);
        if (file != null && System.nanoTime() - file.openedAt() > MAX_AGE.toNanos()) {
            close(file);
            return null;
        }
        return file;
    }

    /** Keeps the file if {@code isCurrent}, which must turn false before {@link #evict} is called, and else closes it. */
    synchronized void giveBack(UUID id, OpenFile file, BooleanSupplier isCurrent) {
        close(isCurrent.getAsBoolean() ? idle.put(id, file) : file);
        if (idle.size() > MAX_FILES) {
            close(idle.pollFirstEntry().getValue());
        }
    }

    synchronized void evict(UUID id) {
        close(idle.remove(id));
    }

    synchronized void evictAll() {
        List.copyOf(idle.keySet()).forEach(this::evict);
    }

    static void close(@Nullable OpenFile file) {
        if (file != null) {
            IOUtils.closeQuietly(file.input());
        }
    }
}
