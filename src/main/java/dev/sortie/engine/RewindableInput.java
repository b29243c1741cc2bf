package dev.sortie.engine;

import dev.sortie.engine.storage.FileKind;
import dev.sortie.engine.storage.Storage;
import dev.sortie.io.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stream that can be rewound once. Bytes read before the rewind are kept in memory, then in a spool file. */
final class RewindableInput extends BulkInputStream {
    private static final int MAX_IN_MEMORY = 3 << 19;

    private final InputStream source;
    private final Storage storage;
    private final UUID spool = UUID.randomUUID();
    private final Deque<ByteBuffer> held = new ArrayDeque<>();
    private Storage.@Nullable FileWriter writer;
    private Storage.@Nullable FileReader reader;
    private long recorded;
    private long spoolPosition;
    private boolean ended;
    private boolean replaying;
    private Runnable onReleased = () -> {};

    RewindableInput(InputStream source, Storage storage) {
        this.source = source;
        this.storage = storage;
    }

    /** The length of the stream if it has been read to its end, else -1. */
    long lengthIfEnded() {
        return ended ? recorded : -1;
    }

    /** Restarts from the first byte. {@code action} runs once the bytes kept in memory have been reread and freed. */
    void rewind(Runnable action) {
        onReleased = action;
        replaying = true;
        if (writer != null) {
            writer.close();
            writer = null;
            reader = storage.open(FileKind.SPOOL, spool);
        }
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (replaying && !held.isEmpty()) {
            int count = Math.min(length, held.getFirst().remaining());
            if (!held.getFirst().get(bytes, from, count).hasRemaining()) {
                held.removeFirst();
            }
            if (held.isEmpty()) {
                onReleased.run();
            }
            return count;
        }
        if (reader != null && spoolPosition < reader.size()) {
            int count = (int) Math.min(length, reader.size() - spoolPosition);
            reader.read(ByteBuffer.wrap(bytes, from, count), spoolPosition);
            spoolPosition += count;
            return count;
        }
        int count = ended ? -1 : source.read(bytes, from, length);
        ended = count < 0;
        if (!replaying && count > 0) {
            record(bytes, from, count);
        } else if (reader != null) {
            discard();
        }
        return count;
    }

    private void record(byte[] bytes, int from, int count) {
        recorded += count;
        if (recorded <= MAX_IN_MEMORY) {
            held.add(ByteBuffer.wrap(Arrays.copyOfRange(bytes, from, from + count)));
        } else {
            writer = writer != null ? writer : storage.create(FileKind.SPOOL, spool);
            writer.write(ByteBuffer.wrap(bytes, from, count));
        }
    }

    /** Deletes the spool file. This is separate from {@code close}, which a reader may call before the rewind. */
    void discard() {
        storage.delete(FileKind.SPOOL, spool);
        if (reader != null) {
            reader.close();
            reader = null;
        }
        if (writer != null) {
            writer.close();
        }
    }
}
