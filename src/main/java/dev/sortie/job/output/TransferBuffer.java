package dev.sortie.job.output;

import dev.sortie.engine.EngineSettings;
import dev.sortie.io.store.Destination;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.MemoryReservation;
import java.nio.ByteBuffer;

/** The memory in which a task's requests to a remote store are under way: first its reads, then its uploads. */
public record TransferBuffer(ByteBuffer bytes) {
    /** For stores that are not remote. */
    public static final TransferBuffer NONE = new TransferBuffer(ByteBuffer.allocate(0));

    private static final int MAX_SIZE = 96 << 20;
    private static final int MAX_USUAL_PART = 16 << 20;

    /** With fewer parts under way, the connections would carry less than the merge delivers. */
    private static final int CONCURRENT_PARTS = 6;

    /** A fifth of the memory, so that the tasks of two jobs and an upload can all be admitted. */
    public static int sizeFor(EngineSettings settings) {
        return Math.clamp(settings.memory() / 5, Destination.MIN_PART_SIZE, MAX_SIZE);
    }

    /** The buffer lasts as long as the reservation. */
    public static TransferBuffer allocate(MemoryReservation reservation, int size) {
        return size == 0 ? NONE : new TransferBuffer(reservation.allocate(size).view(0, size));
    }

    /** The size of the parts of a file of up to {@code fileSize} bytes, in whole megabytes. */
    public static int partSize(long fileSize, int bufferSize) {
        long usual = Math.clamp(bufferSize / CONCURRENT_PARTS, Destination.MIN_PART_SIZE, MAX_USUAL_PART) >> 20;
        // Compression can add up to an eighth.
        long least = Math.ceilDiv((fileSize + fileSize / 8) / Destination.MAX_PARTS, 1 << 20);
        long size = Math.max(usual, least) << 20;
        if (bufferSize > 0 && size > bufferSize) {
            long limit = (long) (bufferSize >> 20 << 20) * Destination.MAX_PARTS / 9 * 8;
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("With this memory, one file in S3 can have at most " + limit
                            + " bytes. Write a directory of smaller files.")
                    .pastLimit(limit);
        }
        return (int) Math.min(size, 1 << 30);
    }

    int partSize(long fileSize) {
        return partSize(fileSize, bytes.capacity());
    }
}
