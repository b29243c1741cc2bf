package dev.sortie.cli;

import dev.sortie.client.PartSource;
import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.ReadAhead;
import dev.sortie.job.input.Input;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file or an S3 object to sort, or standard input.
 *
 * @param length the size in bytes; -1 if it is not a regular file, and so can be read only once
 * @param mediaType the type that the extension implies; empty if the format is to be inferred from the content
 * @param object all bytes of the object; null unless it is in S3
 */
record InputFile(String argument, int number, long length, String mediaType, ReadAhead.@Nullable Range object)
        implements PartSource, Input {
    static final String STANDARD = "-";

    /** For an object that is read by itself. It is on the heap, and four may be uploaded at once. */
    private static final int READ_AHEAD_BYTES = 24 << 20;

    /** The sum of the files' sizes, or -1 if any is unknown. */
    static long totalLength(List<InputFile> sources) {
        boolean unknown = sources.stream().anyMatch(source -> source.length < 0);
        return unknown ? -1 : sources.stream().mapToLong(InputFile::length).sum();
    }

    InputFile withNumber(int newNumber) {
        return new InputFile(argument, newNumber, length, mediaType, object);
    }

    @Override
    public String name() {
        return argument.equals(STANDARD) ? "standard input" : argument;
    }

    @Override
    public InputStream open() throws IOException {
        // Only a sample is read, or many files at once, so nothing is fetched ahead.
        return object == null ? open(_ -> {}) : object.source().open(object.file(), 0, length);
    }

    @Override
    public InputStream open(LongConsumer onRead) throws IOException {
        if (object != null && length > READ_AHEAD_BYTES) {
            ReadAhead ahead = new ReadAhead(List.of(object), ByteBuffer.allocate(READ_AHEAD_BYTES));
            return BulkInputStream.closing(BulkInputStream.watched(ahead.next(), onRead::accept), ahead::close);
        }
        return BulkInputStream.watchedAndClosed(object != null ? open() : openLocal(), onRead::accept);
    }

    private InputStream openLocal() throws IOException {
        // Files in /proc claim to be empty, and change all the time.
        if (length > 0 && !argument.equals(STANDARD)) {
            return new UnchangedFile(Path.of(argument));
        }
        FileChannel channel = argument.equals(STANDARD)
                ? new FileInputStream(FileDescriptor.in).getChannel()
                : FileChannel.open(Path.of(argument));
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int wanted) throws IOException {
                return channel.read(ByteBuffer.wrap(bytes, from, wanted));
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }
}
