package dev.sortie.cli;

import dev.sortie.client.PartSource;
import dev.sortie.io.BulkInputStream;
import dev.sortie.job.input.Input;
import dev.sortie.record.format.Extension;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A file to sort, or standard input.
 *
 * @param length the size in bytes; -1 if it is not a regular file, and so can be read only once
 * @param mediaType the type that the extension implies; empty if the format is to be inferred from the content
 */
record InputFile(String argument, long length, String mediaType) implements PartSource, Input {
    static final String STANDARD = "-";

    /** Fails now if the file is missing, before any is read. {@code byName} takes the media type from the extension. */
    static InputFile of(String argument, boolean byName) throws IOException {
        if (argument.equals(STANDARD)) {
            return new InputFile(argument, -1, "");
        }
        BasicFileAttributes file = Files.readAttributes(Path.of(argument), BasicFileAttributes.class);
        if (file.isDirectory()) {
            throw CommandException.in(argument, null, ExitCode.FAILED, "Is a directory");
        }
        String mediaType = byName ? Extension.of(argument).mediaType() : "";
        return new InputFile(argument, file.isRegularFile() ? file.size() : -1, mediaType);
    }

    /** The sum of the files' sizes, or -1 if any is unknown. */
    static long totalLength(List<InputFile> sources) {
        boolean unknown = sources.stream().anyMatch(source -> source.length < 0);
        return unknown ? -1 : sources.stream().mapToLong(InputFile::length).sum();
    }

    @Override
    public String name() {
        return argument.equals(STANDARD) ? "standard input" : argument;
    }

    @Override
    public InputStream open() throws IOException {
        return open(_ -> {});
    }

    @Override
    public InputStream open(LongConsumer onRead) throws IOException {
        FileChannel channel = argument.equals(STANDARD)
                ? new FileInputStream(FileDescriptor.in).getChannel()
                : FileChannel.open(Path.of(argument));
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int wanted) throws IOException {
                int count = channel.read(ByteBuffer.wrap(bytes, from, wanted));
                onRead.accept(Math.max(0, count));
                return count;
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }
}
