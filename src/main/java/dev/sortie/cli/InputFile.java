package dev.sortie.cli;

import dev.sortie.client.PartSource;
import dev.sortie.engine.Body;
import dev.sortie.io.BulkInputStream;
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
 * A file to be sorted, or standard input.
 *
 * @param length its bytes; -1 for what is no regular file, and so can be read only once
 * @param mediaType the type that its name stands for; empty if its content is to decide
 */
record InputFile(String argument, long length, String mediaType) implements PartSource {
    static final String STANDARD = "-";

    /** Refuses a file that is not there before any other is read. */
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

    /** Their bytes together, or -1 if that is not known. */
    static long totalLength(List<InputFile> sources) {
        return sources.stream().anyMatch(source -> source.length < 0)
                ? -1
                : sources.stream().mapToLong(InputFile::length).sum();
    }

    @Override
    public String name() {
        return argument.equals(STANDARD) ? "standard input" : argument;
    }

    /** The length is left open, as a file may grow, and those in /proc show none. */
    Body body(InputStream opened) {
        return new Body(opened, -1, mediaType);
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
