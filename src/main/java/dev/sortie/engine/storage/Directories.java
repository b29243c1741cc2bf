package dev.sortie.engine.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** The directories in which a {@link Storage} keeps its files, and the volumes under them. Thread-safe. */
final class Directories implements Closeable {
    /** A volume with fewer free bytes than this counts as full. */
    private static final long MIN_FREE_SPACE = 1 << 20;

    private final List<Path> paths;
    private final List<DataDirectory> locks;
    private final Path main;
    private final String id;
    private final Set<FileStore> volumes = new HashSet<>();
    private final AtomicInteger nextIndex = new AtomicInteger();

    private Directories(List<Path> paths, List<DataDirectory> locks, Path main, String id) {
        this.paths = List.copyOf(paths);
        this.locks = locks;
        this.main = main;
        this.id = id;
    }

    /** Locks the data directories against other processes until {@link #close}. */
    static Directories locked(List<Path> paths) throws IOException {
        List<DataDirectory> locks = new ArrayList<>();
        for (Path path : paths) {
            locks.add(new DataDirectory(path));
        }
        DataDirectory first = DataDirectory.verifyAndFindMain(locks);
        Directories directories = new Directories(paths, locks, first.path(), first.id());
        for (Path path : paths) {
            directories.volumes.add(Files.getFileStore(path));
        }
        return directories;
    }

    /** An unlocked directory, such as the system's temporary one. Its id is empty. */
    static Directories shared(Path path) {
        return new Directories(List.of(path), List.of(), path, "");
    }

    String id() {
        return id;
    }

    /** The directory that holds the catalog. */
    Path main() {
        return main;
    }

    /** The directory for the next new file, chosen round-robin. */
    Path next() {
        return paths.get(Math.floorMod(nextIndex.getAndIncrement(), paths.size()));
    }

    /** The files whose names match a {@link FileKind}. */
    List<Path> ownFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            try (Stream<Path> listed = Files.list(path)) {
                listed.filter(Directories::isOwn).forEach(files::add);
            }
        }
        return files;
    }

    private static boolean isOwn(Path file) {
        String name = file.getFileName().toString();
        return Stream.of(FileKind.values()).anyMatch(kind -> kind.idOf(name).isPresent());
    }

    /** The usable bytes on all volumes, each counted once even if it holds several directories. */
    long freeSpace() throws IOException {
        long space = 0;
        for (FileStore volume : volumes) {
            space += volume.getUsableSpace();
        }
        return space;
    }

    void markUpgraded() throws IOException {
        IOConsumer.forEach(locks.stream().filter(each -> each.path().equals(main)), DataDirectory::markUpgraded);
    }

    boolean isAnyFull() {
        return paths.stream().anyMatch(path -> path.toFile().getUsableSpace() < MIN_FREE_SPACE);
    }

    @Override
    public void close() throws IOException {
        IOConsumer.forEach(locks, DataDirectory::close);
    }
}
