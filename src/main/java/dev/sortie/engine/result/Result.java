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

/** Sorted records between a header and a footer, or a range of their bytes, ready to be written. */
public final class Result {
    private final @Nullable Long records;
    private final @Nullable Long length;
    private final MemoryReservation reservation;
    private final IOConsumer<ByteSink> writer;

    /** How many records there are, and their bytes. */
    public record Extent(long records, long bytes) {}

    Result(@Nullable Long records, @Nullable Long length, MemoryReservation reservation, IOConsumer<ByteSink> writer) {
        this.records = records;
        this.length = length;
        this.reservation = reservation;
        this.writer = writer;
    }

    /** The extent is null where only a merge would tell it. */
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

    /** The same as a compressed file, whose length is not known beforehand. */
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

    /** Writes it whole, or throws. */
    public void writeTo(ByteSink output) throws IOException {
        writer.accept(output);
    }
}
