package dev.sortie.engine.result;

import dev.sortie.io.ByteSink;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.MemoryReservation;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorted records with their header and footer, which {@code producer} delivers once.
 *
 * @param extent null when the size is not known in advance, as with {@code unique}
 * @param count the number of records, once they have been delivered; null if only counting them would tell
 */
public record SortedRecords(
        UnsortedLines unsorted,
        Result.@Nullable Extent extent,
        @Nullable LongSupplier count,
        MemoryReservation reservation,
        IOConsumer<FrameSink> producer) {
    public SortedRecords(
            UnsortedLines unsorted,
            Result.@Nullable Extent extent,
            MemoryReservation reservation,
            IOConsumer<FrameSink> producer) {
        this(unsorted, extent, extent == null ? null : extent::records, reservation, producer);
    }

    public Result asResult() {
        Long length = extent == null ? null : unsorted.length() + extent.bytes();
        IOConsumer<ByteSink> writer = out -> new ResultSink(out, unsorted, 0, Long.MAX_VALUE).fill(producer, length);
        return new Result(extent == null ? null : extent.records(), length, reservation, writer);
    }
}
