package dev.sortie.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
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
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a result goes. A regular file is written as a draft beside it, which takes its place only on {@link #commit}, and
 * is removed on any other end but {@code kill -9}.
 */
final class OutputFile implements AutoCloseable {
    /** As many as Linux follows. */
    private static final int MOST_LINKS = 40;

    private final String name;
    private final FileChannel channel;
    private final @Nullable Draft draft;

    private record Draft(Path path, Path goal, boolean replaces) {}

    private OutputFile(String name, FileChannel channel, @Nullable Draft draft) {
        this.name = name;
        this.channel = channel;
        this.draft = draft;
    }

    /** Null stands for standard output. A place that cannot be written is refused now, before the work. */
    static OutputFile open(@Nullable Path file) {
        if (file == null || file.toString().equals(InputFile.STANDARD)) {
            return new OutputFile("standard output", new FileOutputStream(FileDescriptor.out).getChannel(), null);
        }
        try {
            boolean exists = Files.exists(file);
            if (exists && (!Files.isRegularFile(file) || isDescriptor(file))) {
                return new OutputFile(
                        file.toString(),
                        FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.APPEND),
                        null);
            }
            Path goal = exists ? file.toRealPath() : endOfLinks(file);
            Draft draft = new Draft(
                    goal.resolveSibling(".sortie-" + Long.toHexString(new Random().nextLong())), goal, exists);
            return new OutputFile(file.toString(), create(draft), draft);
        } catch (IOException e) {
            throw CommandException.in(file.toString(), e);
        }
    }

    /** The name to create for a file that is not there, which may be a link to one. */
    private static Path endOfLinks(Path file) throws IOException {
        Path end = file;
        for (int links = 0; Files.isSymbolicLink(end); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("Too many levels of symbolic links");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    /** Such a name may lead to a regular file, which the shell has open and so must stay. */
    private static boolean isDescriptor(Path file) {
        return file.toString().matches("/dev/std(out|err)|/(dev|proc/self)/fd/[0-9]+");
    }

    private static FileChannel create(Draft draft) throws IOException {
        Set<StandardOpenOption> options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        draft.path.toFile().deleteOnExit();
        if (!draft.replaces) {
            return FileChannel.open(draft.path, options);
        }
        draft.goal.getFileSystem().provider().checkAccess(draft.goal, AccessMode.WRITE);
        return FileChannel.open(
                draft.path,
                options,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** Whether {@link #write(ByteBuffer, long)} can be used. */
    boolean isSeekable() {
        return draft != null;
    }

    /** Writes all the bytes after those before. */
    void write(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw isClosedPipe(e) ? new CommandException(ExitCode.CLOSED_PIPE, "") : CommandException.in(name, e);
        }
    }

    /** The JDK gives only the system's words, in the user's language, so a pipe is broken here to learn them. */
    private static boolean isClosedPipe(IOException fault) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), fault.getMessage());
        }
    }

    /** Writes all the bytes at this offset. Thread-safe. */
    void write(ByteBuffer bytes, long offset) {
        try {
            for (long at = offset; bytes.hasRemaining(); ) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            throw CommandException.in(name, e);
        }
    }

    /** A file that is replaced may be the only copy of the input, so its successor is synced first. */
    void commit() {
        try {
            if (draft != null && draft.replaces) {
                inheritAccess(draft);
                channel.force(true);
            }
            if (draft != null) {
                channel.close();
                Files.move(draft.path, draft.goal, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw CommandException.in(name, e);
        }
    }

    /** Where the old group cannot be had, the draft's own group gets none of its rights. */
    private static void inheritAccess(Draft draft) throws IOException {
        PosixFileAttributes old = Files.readAttributes(draft.goal, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(draft.path, PosixFileAttributeView.class);
        Set<PosixFilePermission> rights = new HashSet<>(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (IOException notAllowed) {
            if (!view.readAttributes().group().equals(old.group())) {
                rights.removeAll(PosixFilePermissions.fromString("---rwx---"));
            }
        }
        view.setPermissions(rights);
    }

    @Override
    public void close() throws IOException {
        if (draft != null) {
            channel.close();
            Files.deleteIfExists(draft.path);
        }
    }
}
