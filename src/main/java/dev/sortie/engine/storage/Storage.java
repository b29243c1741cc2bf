package dev.sortie.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.Disk;
import dev.sortie.io.UnlinkedFileDisk;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's files, distributed round-robin over its data directories and limited by its quota. Thread-safe.
 *
 * <p>Disk failures are thrown as {@link ProblemException}, so callers can tell them from a client's {@link IOException}.
 */
public final class Storage implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    private final Disk disk;
    private final Directories directories;
    private final DiskQuota quota;
    private final AtomicInteger created = new AtomicInteger();
    private final IdleFiles idleRuns = new IdleFiles();
    private final Map<String, StoredFile> files = new ConcurrentHashMap<>();

    /** The runs that could not be read, and have not been replaced or deleted since. */
    private final Set<UUID> damaged = ConcurrentHashMap.newKeySet();

    /** {@code caller} is the one who is charged for it. */
    private record StoredFile(Path path, AtomicLong size, AtomicReference<String> caller) {
        StoredFile(Path path, long size, String caller) {
            this(path, new AtomicLong(size), new AtomicReference<>(caller));
        }
    }

    /**
     * Locks the directories, lists their files, and deletes the temporary ones.
     *
     * @param quota in bytes, or null for 4/5 of the sum of the free space and the existing files
     */
    public Storage(Disk disk, List<Path> paths, @Nullable Long quota) throws IOException {
        this.disk = disk;
        this.directories = Directories.locked(paths);
        // A killed process may have renamed a file without syncing. Make the rename durable before relying on it.
        disk.sync(directories.main());
        long used = 0;
        for (Path file : directories.ownFiles()) {
            long size = Files.size(file);
            files.put(file.getFileName().toString(), new StoredFile(file, size, ""));
            used += size;
        }
        this.quota = new DiskQuota(quota, used, this::freeSpace);
        Stream.of(FileKind.SPOOL, FileKind.DRAFT).forEach(kind -> list(kind).forEach(each -> delete(kind, each)));
    }

    /** Temporary storage in a shared directory. Its files are unlinked, so they vanish however the process ends. */
    public Storage(Path temporaryDirectory) {
        this.disk = new UnlinkedFileDisk();
        this.directories = Directories.shared(temporaryDirectory);
        this.quota = new DiskQuota(Long.MAX_VALUE, 0, this::freeSpace);
    }

    /** The permanent id of these data directories. */
    public String id() {
        return directories.id();
    }

    public Disk disk() {
        return disk;
    }

    /** The directory of the catalog, whose files the quota does not count. */
    public Path mainDirectory() {
        return directories.main();
    }

    /** Keeps releases that know only format 1 from opening these directories. */
    public void markUpgraded() {
        onDisk(directories::markUpgraded);
    }

    /** The bytes that can still be written, given both the quota and the free space. */
    public long room() {
        return Math.clamp(quota.currentLimit() - used(), 0, freeSpace());
    }

    private long freeSpace() {
        try {
            return directories.freeSpace();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    public boolean isAnyVolumeFull() {
        return directories.isAnyFull();
    }

    public DiskQuota quota() {
        return quota;
    }

    public long used() {
        return quota.used();
    }

    /** Charges a finished run to a caller. One that was there at the start is charged to nobody until then. */
    public void assign(UUID run, String caller) {
        files.computeIfPresent(FileKind.RUN.fileName(run), (_, file) -> {
            quota.transfer(file.caller().getAndSet(caller), caller, file.size().get());
            return file;
        });
    }

    /** The size of a file, or -1 if there is none. */
    public long size(FileKind kind, UUID id) {
        StoredFile file = files.get(kind.fileName(id));
        return file == null ? -1 : file.size().get();
    }

    /** The runs that were found damaged or missing, as a live view. */
    public Set<UUID> damagedRuns() {
        return Collections.unmodifiableSet(damaged);
    }

    public void markDamaged(UUID run) {
        damaged.add(run);
    }

    public void unmarkDamaged(UUID run) {
        damaged.remove(run);
    }

    public List<UUID> list(FileKind kind) {
        return files.keySet().stream().flatMap(name -> kind.idOf(name).stream()).toList();
    }

    /** Throws if {@code bytes} exceeds {@link #room}. Reserves nothing. */
    public void checkFreeSpace(long bytes) {
        if (bytes > room()) {
            throw diskFull();
        }
    }

    private static ProblemException diskFull() {
        return ErrorCode.DISK_FULL.because(
                "The disk is full. Jobs must be deleted or expire, or the service needs more space.");
    }

    /** Creates a file in the next directory. The caller must delete it if writing fails. */
    public FileWriter create(FileKind kind, UUID id) {
        String name = kind.fileName(id);
        List<Path> paths = directories.paths();
        Path directory = paths.get(Math.floorMod(created.getAndIncrement(), paths.size()));
        StoredFile file = new StoredFile(directory.resolve(name), 0, RequestContext.caller());
        files.put(name, file);
        try {
            // A caller's quota must not keep a lost copy from being replaced.
            return new FileWriter(file, kind != FileKind.DRAFT, disk.create(file.path()));
        } catch (IOException e) {
            delete(kind, id);
            throw failed(e);
        }
    }

    public FileReader open(FileKind kind, UUID id) {
        return open(kind, id, null);
    }

    /** Like {@link #open}, but takes the run's file as it is if a reader has {@link FileReader#leaveOpen left it open}. */
    public FileReader reopen(UUID run) {
        return open(FileKind.RUN, run, idleRuns.take(run));
    }

    private FileReader open(FileKind kind, UUID id, IdleFiles.@Nullable OpenFile idle) {
        Runnable onDamage = kind == FileKind.RUN ? () -> markDamaged(id) : () -> {};
        String name = kind.fileName(id);
        try {
            StoredFile file = find(name);

            IdleFiles.OpenFile open =
                    idle != null ? idle : new IdleFiles.OpenFile(disk.open(file.path()), System.nanoTime());
            BooleanSupplier isCurrent = () -> file.equals(files.get(name)) && !damaged.contains(id);
            return new FileReader(
                    open.input(), file.size().get(), onDamage, () -> idleRuns.giveBack(id, open, isCurrent));
        } catch (IOException e) {
            IdleFiles.close(idle);
            onDamage.run();
            throw unreadable(e);
        }
    }

    public byte[] readWhole(FileKind kind, UUID id) {
        try (FileReader file = open(kind, id)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(bytes, 0);
            return bytes.array();
        }
    }

    /** Makes these files and their directory entries durable. */
    public void sync(FileKind kind, Collection<UUID> ids) {
        onDisk(() -> {
            Set<Path> parents = new HashSet<>();
            for (UUID id : ids) {
                Path path = find(kind.fileName(id)).path();
                disk.sync(path);
                parents.add(requireNonNull(path.getParent()));
            }
            for (Path parent : parents) {
                disk.sync(parent);
            }
        });
    }

    /** Syncs a draft and renames it to a run, replacing any earlier file of that run. */
    public void publish(UUID draftId, UUID runId) {
        String draftName = FileKind.DRAFT.fileName(draftId);
        String name = FileKind.RUN.fileName(runId);
        onDisk(() -> {
            StoredFile draft = find(draftName);
            disk.sync(draft.path());
            // The earlier file may be in another directory, where the rename would not replace it.
            StoredFile earlier = files.get(name);
            if (earlier != null) {
                remove(name, earlier);
                disk.sync(requireNonNull(earlier.path().getParent()));
            }
            Path target = draft.path().resolveSibling(name);
            disk.replace(draft.path(), target);
            files.remove(draftName);
            files.put(name, new StoredFile(target, draft.size(), draft.caller()));
            disk.sync(requireNonNull(target.getParent()));
            damaged.remove(runId);
        });
    }

    /** Deletes a file if it exists. A failed deletion is retried once, and then left for the next start. */
    public void delete(FileKind kind, UUID id) {
        String name = kind.fileName(id);
        for (int attempt = 0; attempt < 2; attempt++) {
            StoredFile file = files.get(name);
            try {
                if (file != null) {
                    remove(name, file);
                }
            } catch (IOException e) {
                LOG.warn("Could not delete {}", name, e);
            }
        }
        damaged.remove(id);
    }

    private void remove(String name, StoredFile file) throws IOException {
        disk.delete(file.path());
        if (files.remove(name, file)) {
            quota.refund(file.caller().get(), file.size().get());
        }
        FileKind.RUN.idOf(name).ifPresent(idleRuns::evict);
    }

    private StoredFile find(String name) throws NoSuchFileException {
        StoredFile file = files.get(name);
        if (file == null) {
            throw new NoSuchFileException(name);
        }
        return file;
    }

    private void onDisk(IORunnable operation) {
        try {
            operation.run();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** The JDK has no exception type for a full disk, so that case is recognized by the free space. */
    private ProblemException failed(IOException cause) {
        ProblemException internal = unreadable(cause);
        return directories.isAnyFull() ? diskFull().causedBy(cause) : internal;
    }

    private static ProblemException unreadable(IOException cause) {
        if (cause instanceof NoSuchFileException missing) {
            LOG.warn("{} is missing, which is an error unless its job has just been deleted", missing.getFile());
        } else {
            LOG.error("The storage failed", cause);
        }
        String detail = "The service's storage failed. Its log has the cause.";
        return ErrorCode.STORAGE_FAILED.because(detail).causedBy(cause);
    }

    @Override
    public void close() throws IOException {
        idleRuns.evictAll();
        directories.close();
    }

    /** A file being written, within the quota. */
    public final class FileWriter implements AutoCloseable {
        private final StoredFile file;
        private final boolean withinCallerQuota;
        private final Disk.Output output;

        private FileWriter(StoredFile file, boolean withinCallerQuota, Disk.Output output) {
            this.withinCallerQuota = withinCallerQuota;
            this.file = file;
            this.output = output;
        }

        public void write(ByteBuffer bytes) {
            int count = bytes.remaining();
            quota.charge(file.caller().get(), count, withinCallerQuota);
            file.size().addAndGet(count);
            onDisk(() -> output.write(bytes));
        }

        @Override
        public void close() {
            onDisk(output::close);
        }
    }

    /** A file being read. It stays readable if it is deleted meanwhile. */
    public record FileReader(Disk.Input input, long size, Runnable onDamage, Runnable onIdle) implements AutoCloseable {
        public void read(ByteBuffer into, long position) {
            try {
                input.read(into, position);
            } catch (IOException e) {
                markDamaged();
                throw unreadable(e);
            }
        }

        public void markDamaged() {
            onDamage.run();
        }

        /** In place of {@link #close}, where another reader is likely to follow. */
        public void leaveOpen() {
            onIdle.run();
        }

        @Override
        public void close() {
            try {
                input.close();
            } catch (IOException e) {
                LOG.warn("Could not close a file", e);
            }
        }
    }
}
