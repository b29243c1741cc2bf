package dev.sortie.engine.result;

import dev.sortie.io.ByteSink;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.codec.Compressor;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.FrameSink;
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

    /** {@code extent} is null when the size is not known in advance, as with {@code unique}. */
    public static Result of(
            UnsortedLines unsorted,
            @Nullable Extent extent,
            MemoryReservation reservation,
            IOConsumer<FrameSink> producer) {
        Long length = extent == null ? null : unsorted.length() + extent.bytes();
        IOConsumer<ByteSink> writer = out -> new ResultSink(out, unsorted, 0, Long.MAX_VALUE).fill(producer, length);
        return new Result(extent == null ? null : extent.records(), length, reservation, writer);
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
