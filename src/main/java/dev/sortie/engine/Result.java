package dev.sortie.engine;

import dev.sortie.compress.Compression;
import dev.sortie.compress.Compressor;
import dev.sortie.compress.Outlet;
import dev.sortie.format.KeptLines;
import dev.sortie.memory.Lease;
import dev.sortie.store.FrameProducer;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sorted records between a header and a footer, or a range of their bytes, ready to be written. */
public final class Result {
    private final @Nullable Long records;
    private final @Nullable Long length;
    private final Lease lease;
    private final Writing writing;

    /** How many records there are, and their bytes. */
    record Extent(long records, long bytes) {}

    @FunctionalInterface
    private interface Writing {
        void to(Outlet outlet) throws IOException;
    }

    private Result(@Nullable Long records, @Nullable Long length, Lease lease, Writing writing) {
        this.records = records;
        this.length = length;
        this.lease = lease;
        this.writing = writing;
    }

    /** The extent is null where only a merge would tell it. */
    static Result of(KeptLines around, @Nullable Extent extent, Lease lease, FrameProducer producer) {
        Long length = extent == null ? null : around.length() + extent.bytes();
        return new Result(
                extent == null ? null : extent.records(),
                length,
                lease,
                outlet -> new ResultSink(outlet, around, 0, Long.MAX_VALUE).fill(producer, length));
    }

    /** So many bytes in all: the top's, the producer's after the first, surplus ones, and the footer's. */
    static Result ofBytes(KeptLines around, long surplus, long length, Lease lease, FrameProducer producer) {
        return new Result(
                null, length, lease, outlet -> new ResultSink(outlet, around, surplus, length).fill(producer, length));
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
                : new Result(records, null, lease, outlet -> {
                    try (Compressor compressor = compression.open(outlet, lease)) {
                        writeTo(compressor);
                        compressor.finish();
                    }
                });
    }

    /** Writes it whole, or throws. */
    public void writeTo(Outlet outlet) throws IOException {
        writing.to(outlet);
    }
}
