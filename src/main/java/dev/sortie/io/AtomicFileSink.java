package dev.sortie.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/**
 * Writes a regular file all or nothing. The bytes go to a temporary file in the same directory, which {@link #commit}
 * renames to the target. Closing without a commit, or any exit of the JVM but a kill, removes the temporary file.
 */
public final class AtomicFileSink implements ByteSink, Closeable {
    /** Linux's own limit on a chain of symbolic links. */
    private static final int MAX_LINKS = 40;

    private final boolean replaces;
    private final Path target;
    private final Path temporary;
    private final LocalDisk.OpenFile file;

    /** Fails now, before any work, if {@code path} cannot be written. A symbolic link is followed, not replaced. */
    public AtomicFileSink(Path path) throws IOException {
        replaces = Files.exists(path);
        target = replaces ? path.toRealPath() : followLinks(path);
        temporary = target.resolveSibling(".sortie-" + Long.toHexString(new Random().nextLong()));
        temporary.toFile().deleteOnExit();
        Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        if (replaces) {
            target.getFileSystem().provider().checkAccess(target, AccessMode.WRITE);
        }
        // A replacement stays private until it gets the old file's permissions. A new file follows the umask.
        file = new LocalDisk.OpenFile(
                replaces
                        ? FileChannel.open(temporary, options, LocalDisk.PRIVATE)
                        : FileChannel.open(temporary, options));
    }

    /** Resolves a path that does not exist, and may be a dangling symbolic link. */
    private static Path followLinks(Path path) throws IOException {
        Path end = path;
        for (int links = 0; Files.isSymbolicLink(end); links++) {
            if (links == MAX_LINKS) {
                throw new IOException("Too many levels of symbolic links");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        file.write(bytes);
    }

    /** Writes all remaining bytes at {@code offset}. Thread-safe. */
    public void write(ByteBuffer bytes, long offset) throws IOException {
        file.write(bytes, offset);
    }

    /** Puts the file in place. A replacement is synced first, since the old file may be the only copy of the input. */
    @Override
    public void commit() throws IOException {
        if (replaces) {
            copyPermissions();
            file.channel().force(true);
        }
        file.close();
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** If the old file's group cannot be set, the group permissions are dropped rather than given to another group. */
    private void copyPermissions() throws IOException {
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        Set<PosixFilePermission> permissions = new HashSet<>(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (IOException notAllowed) {
            if (!view.readAttributes().group().equals(old.group())) {
                permissions.removeAll(PosixFilePermissions.fromString("---rwx---"));
            }
        }
        view.setPermissions(permissions);
    }

    @Override
    public void close() throws IOException {
        file.close();
        Files.deleteIfExists(temporary);
    }
}
