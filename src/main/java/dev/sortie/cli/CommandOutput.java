package dev.sortie.cli;

import dev.sortie.io.AtomicFileSink;
import dev.sortie.io.ByteSink;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link ByteSink} for {@code --output}, and reports its errors under the output's name. */
record CommandOutput(String name, ByteSink sink) implements AutoCloseable {
    /** Opens {@code file}, or standard output for null or {@code -}. */
    static CommandOutput open(@Nullable Path file) {
        if (file == null || file.toString().equals(InputFile.STANDARD)) {
            return new CommandOutput(
                    "standard output", ByteSink.of(new FileOutputStream(FileDescriptor.out).getChannel()));
        }
        // A descriptor's path may lead to a regular file that the shell holds open, and so must not be replaced.
        boolean descriptor = file.toString().matches("/dev/std(out|err)|/(dev|proc/self)/fd/[0-9]+");
        try {
            ByteSink sink = Files.exists(file) && (descriptor || !Files.isRegularFile(file))
                    ? ByteSink.of(FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.APPEND))
                    : new AtomicFileSink(file);
            return new CommandOutput(file.toString(), sink);
        } catch (IOException e) {
            throw CommandException.in(file.toString(), e);
        }
    }

    /** Whether {@link #write(ByteBuffer, long)} can be used. */
    boolean isSeekable() {
        return sink instanceof AtomicFileSink;
    }

    void write(ByteBuffer bytes) {
        run(() -> sink.write(bytes));
    }

    void write(ByteBuffer bytes, long offset) {
        run(() -> ((AtomicFileSink) sink).write(bytes, offset));
    }

    void commit() {
        run(sink::commit);
    }

    private void run(IORunnable operation) {
        try {
            operation.run();
        } catch (IOException e) {
            throw isClosedPipe(e) ? new CommandException(ExitCode.CLOSED_PIPE, "") : CommandException.in(name, e);
        }
    }

    /** The JDK exposes no errno, only a localized message. This provokes EPIPE on a new pipe and compares the messages. */
    private static boolean isClosedPipe(IOException error) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel writeEnd = pipe.sink()) {
                writeEnd.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), error.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        if (sink instanceof Closeable closeable) {
            closeable.close();
        }
    }
}
