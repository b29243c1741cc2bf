package dev.sortie.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What has been synced of some files, content and names apart. It outlives the processes that use it. Thread-safe. */
final class SyncedFiles {
    private final Map<Path, Inode> cached = new HashMap<>();
    private final Map<Path, Inode> synced = new HashMap<>();

    private static final class Inode {
        byte[] synced = {};
    }

    synchronized void created(Path file) {
        cached.put(file, new Inode());
    }

    synchronized void moved(Path source, Path target) {
        cached.put(target, cached.remove(source));
    }

    synchronized void deleted(Path file) {
        cached.remove(file);
    }

    synchronized void sync(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            syncNames(file -> file.getParent().equals(path));
        } else {
            byte[] content = Files.readAllBytes(path);
            cached.get(path).synced = content;
        }
    }

    /** Returns an action that syncs the file now at this path, even if the file is renamed in between. */
    synchronized Consumer<byte[]> syncerOf(Path file) {
        Inode inode = cached.get(file);
        return content -> {
            synchronized (this) {
                inode.synced = content;
            }
        };
    }

    private void syncNames(Predicate<Path> chosen) {
        synced.keySet().removeIf(chosen);
        cached.keySet().stream().filter(chosen).forEach(file -> synced.put(file, cached.get(file)));
    }

    /** Simulates a power loss: keeps only synced content, and the name changes that the OS persisted by itself. */
    synchronized void losePower(Predicate<Path> writtenBack) throws IOException {
        syncNames(writtenBack);
        for (Path file : cached.keySet()) {
            Files.delete(file);
        }
        cached.clear();
        cached.putAll(synced);
        for (Map.Entry<Path, Inode> file : synced.entrySet()) {
            Files.write(file.getKey(), file.getValue().synced);
        }
    }
}
