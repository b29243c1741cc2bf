package dev.sortie.engine.result;

import dev.sortie.io.ByteSink;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.codec.Compressor;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Sorted records with their header and footer, or a byte range of that output, ready to be written. */
public final class Result {
    private final @Nullable Long records;
    private final @Nullable Long length;
    private final MemoryReservation reservation;
    private final IOConsumer<ByteSink> writer;

    /** The number of records and their total size. */
    public record Extent(long records, long bytes) {}

    Result(@Nullable Long records, @Nullable Long length, MemoryReservation reservation, IOConsumer<ByteSink> writer) {
        this.records = records;
        this.length = length;
        this.reservation = reservation;
        this.writer = writer;
    }

    public Optional<Long> records() {
        return Optional.ofNullable(records);
    }

    public Optional<Long> length() {
        return Optional.ofNullable(length);
    }

    /** This result, compressed. Its length is then not known in advance. */
    public Result compressed(Compression compression) {
        return compression.isNone()
                ? this
                : new Result(records, null, reservation, output -> {
                    try (Compressor compressor = compression.open(output, reservation)) {
                        writeTo(compressor);
                        compressor.finish();
                    }
                });
    }

    /** Writes the whole result, or throws. */
    public void writeTo(ByteSink output) throws IOException {
        writer.accept(output);
    }
}
