package dev.sortie.job.output;

import dev.sortie.io.ByteSink;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.StagedFile;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.codec.Compressor;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One draft as it is being written: compresses its bytes if that is wanted, and counts and checksums what is stored. */
final class OutputFile implements ByteSink, AutoCloseable {
    private final Draft draft;
    private final DraftWriter writer;
    private final IntConsumer onWrite;
    private final @Nullable CRC32C checksum;
    private final @Nullable Compressor compressor;
    private long size;

    /** Only a file that a manifest lists is checksummed. */
    OutputFile(
            Draft draft,
            DraftWriter writer,
            Compression compression,
            MemoryReservation reservation,
            IntConsumer onWrite) {
        this.draft = draft;
        this.writer = writer;
        this.onWrite = onWrite;
        this.checksum = draft.name().isEmpty() ? null : new CRC32C();
        try {
            this.compressor = compression.isNone() ? null : compression.open(this::store, reservation);
        } catch (RuntimeException | Error e) {
            writer.close();
            throw e;
        }
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        if (compressor != null) {
            compressor.write(bytes);
        } else {
            store(bytes);
        }
    }

    private void store(ByteBuffer bytes) {
        onWrite.accept(bytes.remaining());
        size += bytes.remaining();
        if (checksum != null) {
            checksum.update(bytes.duplicate());
        }
        writer.write(bytes);
    }

    WrittenFile finish(long records, List<@Nullable String> first, List<@Nullable String> last) throws IOException {
        if (compressor != null) {
            compressor.finish();
        }
        List<String> parts = writer.finish();
        return new WrittenFile(
                new StagedFile(draft, size, parts), records, checksum == null ? 0 : checksum.getValue(), first, last);
    }

    @Override
    public void close() {
        try (writer) {
            if (compressor != null) {
                compressor.close();
            }
        }
    }
}
