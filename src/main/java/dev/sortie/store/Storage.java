package dev.sortie.store;

import static java.util.Objects.requireNonNull;

import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's files, spread over its data directories in turn and held to its quota. Thread-safe.
 *
 * <p>A failure of the disk is thrown as a {@link ProblemException}, so an {@link IOException} further up is the client's.
 */
public final class Storage implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    private final Disk disk;
    private final Directories directories;
    private final Quota quota;
    private final Map<String, StoredFile> files = new ConcurrentHashMap<>();

    /** The files whose last replacement or durable removal failed at a point where it may have taken effect. */
    private final Set<String> inDoubt = ConcurrentHashMap.newKeySet();

    private final Set<String> spared = ConcurrentHashMap.newKeySet();

    private record StoredFile(Path path, AtomicLong size) {}

    /**
     * Locks the directories, takes stock of them, and removes temporary files.
     *
     * @param quota null for four fifths of the space that is free or already ours
     */
    public Storage(Disk disk, List<Path> paths, @Nullable Long quota) throws IOException {
        this.disk = disk;
        this.directories = Directories.locked(paths);
        // A killed process may have changed a manifest without a sync. Nothing may rest on that until it is safe.
        disk.sync(directories.main());
        long found = 0;
        for (Path file : directories.ownFiles()) {
            long size = Files.size(file);
            files.put(file.getFileName().toString(), new StoredFile(file, new AtomicLong(size)));
            found += size;
        }
        this.quota = new Quota(quota != null ? quota : (found + directories.freeSpace()) / 5 * 4, found);
        Stream.of(FileKind.SPOOL, FileKind.DRAFT).forEach(kind -> list(kind).forEach(each -> delete(kind, each)));
    }

    /** Files for this process alone, in a directory that others may share. However the process ends, they are gone. */
    public Storage(Path temporaryDirectory) {
        this.disk = new NamelessDisk();
        this.directories = Directories.shared(temporaryDirectory);
        this.quota = new Quota(Long.MAX_VALUE, 0);
    }

    /** The lasting id of these directories. */
    public String id() {
        return directories.id();
    }

    public long quota() {
        return quota.limit();
    }

    public long used() {
        return quota.used();
    }

    public boolean has(FileKind kind, UUID id) {
        return files.containsKey(kind.fileName(id));
    }

    public List<UUID> list(FileKind kind) {
        return files.keySet().stream().flatMap(name -> kind.idOf(name).stream()).toList();
    }

    /** Refuses early what is known not to fit. */
    public void checkRoom(long bytes) {
        quota.checkRoom(bytes);
    }

    /** Starts a file in the next directory. Whoever starts one deletes it if it cannot be finished. */
    public FileWriter create(FileKind kind, UUID id) {
        String name = kind.fileName(id);
        StoredFile file = new StoredFile(directories.next().resolve(name), new AtomicLong());
        files.put(name, file);
        try {
            return new FileWriter(file, disk.create(file.path()));
        } catch (IOException e) {
            delete(name);
            throw failed(e);
        }
    }

    public FileReader open(FileKind kind, UUID id) {
        try {
            StoredFile file = find(kind.fileName(id));
            return new FileReader(disk.open(file.path()), file.size().get());
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** All the bytes of a small file. */
    public byte[] readWhole(FileKind kind, UUID id) {
        try (FileReader file = open(kind, id)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(bytes, 0);
            return bytes.array();
        }
    }

    /** Makes these files and their names survive a loss of power. */
    public void sync(FileKind kind, Collection<UUID> ids) {
        try {
            Set<Path> parents = new HashSet<>();
            for (UUID id : ids) {
                Path path = find(kind.fileName(id)).path();
                disk.sync(path);
                parents.add(requireNonNull(path.getParent()));
            }
            for (Path parent : parents) {
                disk.sync(parent);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Gives a small file new content, durably and all at once. The quota counts it, but never stands in its way. */
    public void replace(FileKind kind, UUID id, byte[] content) {
        String name = kind.fileName(id);
        String draftName = FileKind.DRAFT.fileName(UUID.randomUUID());
        StoredFile old = files.get(name);
        Path target = old != null ? old.path() : directories.main().resolve(name);
        Path draft = target.resolveSibling(draftName);
        files.put(draftName, new StoredFile(draft, new AtomicLong()));
        try {
            try (Disk.Output output = disk.create(draft)) {
                output.write(ByteBuffer.wrap(content));
            }
            disk.sync(draft);
            inDoubt.add(name);
            disk.replace(draft, target);
            files.remove(draftName);
            files.put(name, new StoredFile(target, new AtomicLong(content.length)));
            quota.adjust(content.length - (old == null ? 0 : old.size().get()));
            disk.sync(requireNonNull(target.getParent()));
            inDoubt.remove(name);
        } catch (IOException e) {
            delete(draftName);
            throw failed(e);
        }
    }

    /** Removes a file so that it stays removed after a loss of power, or throws. */
    public void deleteDurably(FileKind kind, UUID id) {
        String name = kind.fileName(id);
        StoredFile file =
                files.getOrDefault(name, new StoredFile(directories.main().resolve(name), new AtomicLong()));
        try {
            inDoubt.add(name);
            remove(name, file);
            disk.sync(requireNonNull(file.path().getParent()));
            inDoubt.remove(name);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Whether a {@link #replace} or {@link #deleteDurably} that failed may have taken effect all the same. */
    public boolean isInDoubt(FileKind kind, UUID id) {
        return inDoubt.contains(kind.fileName(id));
    }

    /** Makes {@link #delete} leave a file alone, until {@link #deleteSpared}. */
    public void spare(FileKind kind, UUID id) {
        spared.add(kind.fileName(id));
    }

    public void deleteSpared(FileKind kind, UUID id) {
        spared.remove(kind.fileName(id));
        delete(kind, id);
    }

    /** Removes a file, if it is there. One that will not go is tried once more, and then left for the next start. */
    public void delete(FileKind kind, UUID id) {
        delete(kind.fileName(id));
    }

    private void delete(String name) {
        for (int attempt = 0; attempt < 2 && !spared.contains(name); attempt++) {
            StoredFile file = files.get(name);
            try {
                if (file != null) {
                    remove(name, file);
                }
            } catch (IOException e) {
                LOG.warn("Could not delete {}", name, e);
            }
        }
    }

    private void remove(String name, StoredFile file) throws IOException {
        disk.delete(file.path());
        if (files.remove(name, file)) {
            quota.adjust(-file.size().get());
        }
    }

    private StoredFile find(String name) throws NoSuchFileException {
        StoredFile file = files.get(name);
        if (file == null) {
            throw new NoSuchFileException(name);
        }
        return file;
    }

    /** The JDK has no exception for a full disk, so the free space tells. */
    private ProblemException failed(IOException cause) {
        if (cause instanceof NoSuchFileException missing) {
            LOG.warn("{} is missing, which is a fault unless its job has just been deleted", missing.getFile());
        } else {
            LOG.error("The storage failed", cause);
        }
        return (directories.isAnyFull()
                        ? Category.DISK_FULL.because("The disk is full. Delete jobs, or give the service more space.")
                        : Category.INTERNAL.because("The service's storage failed. Its log has the cause."))
                .causedBy(cause);
    }

    @Override
    public void close() throws IOException {
        directories.close();
    }

    /** A file being written, within the quota. */
    public final class FileWriter implements AutoCloseable {
        private final StoredFile file;
        private final Disk.Output output;

        private FileWriter(StoredFile file, Disk.Output output) {
            this.file = file;
            this.output = output;
        }

        public void write(ByteBuffer bytes) {
            int count = bytes.remaining();
            quota.take(count);
            file.size().addAndGet(count);
            try {
                output.write(bytes);
            } catch (IOException e) {
                throw failed(e);
            }
        }

        @Override
        public void close() {
            try {
                output.close();
            } catch (IOException e) {
                throw failed(e);
            }
        }
    }

    /** A file being read. It stays readable if it is deleted meanwhile. */
    public final class FileReader implements AutoCloseable {
        private final Disk.Input input;
        private final long size;

        private FileReader(Disk.Input input, long size) {
            this.input = input;
            this.size = size;
        }

        public long size() {
            return size;
        }

        public void read(ByteBuffer into, long position) {
            try {
                input.read(into, position);
            } catch (IOException e) {
                throw failed(e);
            }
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
