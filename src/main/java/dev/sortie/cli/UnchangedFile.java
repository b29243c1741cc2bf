package dev.sortie.cli;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.MappedRead;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** Reads a regular file, and fails at its end if it has changed since it was opened. It may be renamed or deleted. */
final class UnchangedFile extends BulkInputStream {
    private final Path path;
    private final BasicFileAttributes opened;
    private final FileChannel channel;
    private long position;

    UnchangedFile(Path path) throws IOException {
        this.path = path;
        this.opened = Files.readAttributes(path, BasicFileAttributes.class);
        this.channel = FileChannel.open(path);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        int count = MappedRead.read(channel, bytes, from, length, position);
        if (count < 0 && (channel.size() != opened.size() || isModified())) {
            throw new IOException("The file changed while it was being read. To sort it as it comes, pipe it in");
        }
        position += Math.max(0, count);
        return count;
    }

    private boolean isModified() throws IOException {
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            return Objects.equals(now.fileKey(), opened.fileKey())
                    && !now.lastModifiedTime().equals(opened.lastModifiedTime());
        } catch (NoSuchFileException renamed) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
