package dev.sortie.engine.storage;

import dev.sortie.io.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** The directories of a {@link Storage} and the volumes under them. {@code main} holds the catalog. Thread-safe. */
record Directories(List<Path> paths, List<DataDirectory> locks, Path main, String id, Set<FileStore> volumes)
        implements Closeable {

    /** Locks the data directories against other processes until {@link #close}. */
    static Directories locked(List<Path> paths) throws IOException {
        List<DataDirectory> locks = new ArrayList<>();
        Set<FileStore> volumes = new HashSet<>();
        for (Path path : paths) {
            locks.add(new DataDirectory(path));
            volumes.add(Files.getFileStore(path));
        }
        DataDirectory main = DataDirectory.verifyAndFindMain(locks);
        return new Directories(List.copyOf(paths), locks, main.path(), main.id(), volumes);
    }

    /** An unlocked directory, such as the system's temporary one. Its id is empty. */
    static Directories shared(Path path) {
        return new Directories(List.of(path), List.of(), path, "", Set.of());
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
        return paths.stream().anyMatch(LocalDisk::isFull);
    }

    @Override
    public void close() throws IOException {
        IOConsumer.forEach(locks, DataDirectory::close);
    }
}
