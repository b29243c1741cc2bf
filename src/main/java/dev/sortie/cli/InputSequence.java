package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.ReadAhead;
import dev.sortie.job.output.TransferBuffer;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the inputs one after the other. Those in S3 are fetched ahead, also from one object into the next. */
final class InputSequence implements AutoCloseable {
    private final List<InputFile> files;
    private final TransferBuffer buffer;
    private int opened;
    private @Nullable ReadAhead ahead;

    InputSequence(List<InputFile> files, TransferBuffer buffer) {
        this.files = files;
        this.buffer = buffer;
    }

    /**
     * The buffer for reading {@code files}, and later for any {@code uploads}. It is empty if nothing is in S3. With a
     * {@code reservation} whose minimum is 0 it counts against the memory, but does not halve the sort's fair share.
     */
    static TransferBuffer buffer(
            List<InputFile> files, boolean uploads, EngineSettings settings, MemoryReservation reservation) {
        boolean remote = uploads || files.stream().anyMatch(file -> file.object() != null);
        return TransferBuffer.allocate(reservation, remote ? TransferBuffer.sizeFor(settings) : 0);
    }

    /** Opens the next file. {@code onRead} gets the number of bytes of each read. */
    InputStream next(LongConsumer onRead) throws IOException {
        int index = opened++;
        if (files.get(index).object() == null) {
            return files.get(index).open(onRead);
        }
        if (ahead == null) {
            List<ReadAhead.Range> rest = files.subList(index, files.size()).stream()
                    .flatMap(file -> Stream.ofNullable(file.object()))
                    .toList();
            ahead = new ReadAhead(rest, buffer.bytes());
        }
        return BulkInputStream.watched(ahead.next(), onRead::accept);
    }

    /** Gives up the rest of the current file, and leaves the buffer alone until {@link #next} is called again. */
    void stopReading() {
        if (ahead != null) {
            ahead.close();
            ahead = null;
        }
    }

    @Override
    public void close() {
        stopReading();
    }
}
