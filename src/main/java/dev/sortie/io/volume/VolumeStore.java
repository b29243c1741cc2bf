package dev.sortie.io.volume;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.LocalDisk;
import dev.sortie.io.MappedRead;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.Glob;
import dev.sortie.io.store.Store;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A directory as a store. Symbolic links are followed only as far as they stay within it. */
public final class VolumeStore implements Store {
    /** The change time also shows a rewrite that has kept the size and restored the modification time. */
    private static final String ATTRIBUTES = "unix:isDirectory,isRegularFile,size,lastModifiedTime,ctime";

    private final Path root;
    private final UnaryOperator<String> naming;
    private final Metrics metrics;

    /** {@code naming} implements {@link #nameOf}. */
    public VolumeStore(Path root, UnaryOperator<String> naming, Metrics metrics) throws IOException {
        this.root = root.toRealPath();
        this.naming = naming;
        this.metrics = metrics;
        if (!Files.isDirectory(this.root)) {
            throw new NotDirectoryException(root.toString());
        }
    }

    @Override
    public String nameOf(String path) {
        return naming.apply(path);
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    /** The place that {@code path} leads to, whether or not it exists. Throws if that is outside the store. */
    Path resolve(String path) {
        return onVolume(path, () -> {
            Path wanted = root.resolve(path);
            Path existing = wanted;
            while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
                existing = requireNonNull(existing.getParent());
            }
            // A dangling link is refused like one that leads out, so that the answer tells nothing of what is outside.
            Path real = Files.exists(existing) ? existing.toRealPath() : null;
            Path place = real == null
                    ? null
                    : real.resolve(existing.relativize(wanted)).normalize();
            if (place == null || !place.startsWith(root)) {
                throw ErrorCode.FORBIDDEN
                        .because("A symbolic link in this path leads to nothing within the store.")
                        .inFile(nameOf(path));
            }
            return place;
        });
    }

    @Override
    public @Nullable FileInfo find(String path) {
        FileInfo found = describe(path);
        return found == null || found.isDirectory() ? null : found;
    }

    /** The file or directory at {@code path}, which has no final slash; null if there is none. */
    private @Nullable FileInfo describe(String path) {
        return describe(path, resolve(path));
    }

    private @Nullable FileInfo describe(String path, Path place) {
        Map<String, Object> file = onVolume(path, () -> attributesOf(place));
        if (file.isEmpty()) {
            return null;
        }
        if (Boolean.TRUE.equals(file.get("isDirectory"))) {
            return FileInfo.directory(path + "/");
        }
        if (!Boolean.TRUE.equals(file.get("isRegularFile"))) {
            throw StoreErrors.refused(nameOf(path), "It is not a regular file");
        }
        String version = file.get("lastModifiedTime") + "@"
                + ((FileTime) requireNonNull(file.get("ctime"))).to(TimeUnit.NANOSECONDS);
        return new FileInfo(path, (Long) requireNonNull(file.get("size")), version);
    }

    /** Empty if nothing is there. It follows every read of a file, so the usual case takes one system call. */
    private static Map<String, Object> attributesOf(Path place) throws IOException {
        try {
            return Files.readAttributes(place, ATTRIBUTES);
        } catch (IOException e) {
            if (e instanceof NoSuchFileException
                    || Files.isRegularFile(Objects.requireNonNullElse(place.getParent(), place))) {
                return Map.of();
            }
            throw e;
        }
    }

    /** Leaves out what cannot be read as a file or a directory, such as a link that leads out. */
    @Override
    public List<FileInfo> list(String directory, String after, int limit) {
        Path place = resolve(directory);
        return namesIn(directory).stream()
                .map(name -> directory + name + (isDirectory(place, name) ? "/" : ""))
                .filter(path -> FileInfo.PATH_ORDER.compare(path, after) > 0)
                .sorted(FileInfo.PATH_ORDER)
                .flatMap(path -> {
                    try {
                        return Stream.ofNullable(describe(path.replaceFirst("/$", "")));
                    } catch (ProblemException unreadable) {
                        return Stream.empty();
                    }
                })
                .limit(limit)
                .toList();
    }

    /** Unlike a {@code Path}, a {@code File} accepts a name that the locale cannot encode. */
    private static boolean isDirectory(Path parent, String name) {
        return new File(parent.toFile(), name).isDirectory();
    }

    private List<String> namesIn(String directory) {
        Path place = resolve(directory);
        return Files.notExists(place) || Files.isRegularFile(place)
                ? List.of()
                : onVolume(directory, () -> namesIn(place));
    }

    static List<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** A match that cannot be read is an error, because passing over it would give a short result. */
    @Override
    public void forEachMatch(Glob glob, Consumer<FileInfo> action) {
        walk(glob, glob.directory(), new HashSet<>(), action);
    }

    private void walk(Glob glob, String directory, Set<Path> ancestors, Consumer<FileInfo> action) {
        Path place = resolve(directory);
        if (!ancestors.add(place)) {
            throw StoreErrors.refused(nameOf(directory), "A symbolic link leads in a circle");
        }
        for (String name : namesIn(directory)) {
            String path = directory + name;
            boolean descends = glob.mayMatchBelow(path + "/");
            if (!descends && !glob.matches(path)) {
                continue;
            }
            if (isSurelyDirectory(place, path, name)) {
                if (descends) {
                    walk(glob, path + "/", ancestors, action);
                }
            } else if (glob.matches(path)) {
                action.accept(Optional.ofNullable(find(path)).orElseThrow(() -> StoreErrors.vanished(nameOf(path))));
            }
        }
        ancestors.remove(place);
    }

    /** Throws where the answer is unknown, as for a dangling link, or a name that the locale cannot encode. */
    private boolean isSurelyDirectory(Path parent, String path, String name) {
        if (isDirectory(parent, name)) {
            return true;
        }
        if (!new File(parent.toFile(), name).exists()) {
            Path place = resolve(path);
            return onVolume(path, () -> Files.readAttributes(place, BasicFileAttributes.class))
                    .isDirectory();
        }
        return false;
    }

    @Override
    public InputStream open(FileInfo file, long from, long to) {
        Path place = resolve(file.path());
        checkVersion(file, place);
        FileChannel channel = onVolume(file.path(), () -> FileChannel.open(place, LinkOption.NOFOLLOW_LINKS));
        return new BulkInputStream() {
            private long at = from;

            @Override
            public int read(byte[] bytes, int offset, int length) {
                if (at == to) {
                    return -1;
                }
                int count;
                try {
                    count = onVolume(
                            file.path(),
                            () -> MappedRead.read(channel, bytes, offset, (int) Math.min(length, to - at), at));
                } finally {
                    // No byte is passed on unless the file was still unchanged after it was read.
                    checkVersion(file, place);
                }
                if (count < 0) {
                    throw StoreErrors.changed(nameOf(file.path()));
                }
                at += count;
                metrics.add(Count.STORE_READ_BYTES, count);
                return count;
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    private void checkVersion(FileInfo file, Path place) {
        FileInfo now = describe(file.path(), place);
        if (!file.equals(now)) {
            String name = nameOf(file.path());
            throw now == null ? StoreErrors.vanished(name) : StoreErrors.changed(name);
        }
    }

    @Override
    public Destination destination(String target, UUID job) {
        return new VolumeDestination(this, target, job);
    }

    Path root() {
        return root;
    }

    Metrics metrics() {
        return metrics;
    }

    /** Runs an operation, and reports its failure under {@code path}. No message shows where the store is mounted. */
    <T> T onVolume(String path, IOSupplier<T> operation) {
        try {
            return operation.get();
        } catch (InvalidPathException e) {
            throw StoreErrors.refused(nameOf(path), "The locale cannot encode this name. Run Sortie with LANG=C.UTF-8");
        } catch (IOException e) {
            String reason = switch (e) {
                case AccessDeniedException _ -> "Permission denied";
                case NoSuchFileException _ -> "No such file or directory";
                case FileAlreadyExistsException _, NotDirectoryException _ -> "Not a directory";
                case FileSystemException other -> Objects.requireNonNullElse(other.getReason(), "I/O error");
                default -> String.valueOf(e.getMessage());
            };
            // Another task may have freed its space meanwhile, which only the message then shows.
            boolean full = reason.equals("No space left on device")
                    || (!(e instanceof AccessDeniedException || e instanceof NoSuchFileException)
                            && Files.isWritable(root)
                            && root.toFile().getTotalSpace() > 0
                            && LocalDisk.isFull(root));
            throw full ? StoreErrors.full(nameOf(path)) : StoreErrors.refused(nameOf(path), reason);
        }
    }
}
