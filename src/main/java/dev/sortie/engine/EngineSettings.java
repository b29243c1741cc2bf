package dev.sortie.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.ParallelMerge;
import dev.sortie.engine.run.Run;
import dev.sortie.runtime.error.ErrorCode;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The engine's settings, and the buffer sizes that follow from them.
 *
 * @param memory all sort buffers of all requests together
 * @param threads the most that compute for one request at once
 * @param fanIn the most runs that are merged at once
 * @param blockSize the bytes of a run that are checked and read as one
 */
public record EngineSettings(long memory, int threads, int fanIn, int blockSize, int maxRecordSize) {
    private static final long MIN_MEMORY = 16 << 20;
    private static final int BLOCK_SIZE = 32 << 10;
    private static final int DEFAULT_MAX_RECORD_SIZE = 32 << 20;

    /** Each run of a merge holds a file open. */
    private static final int MAX_FAN_IN = 512;

    /** What the JVM needs beside its heap: classes, compiled code, thread stacks. */
    private static final long RUNTIME_MEMORY = 192 << 20;

    /** A lane's block, its frames and its output, in chunks. */
    private static final int CHUNKS_PER_WORKER = 4;

    /** From this size on, G1 may give an array whole regions, and one just over a power of two then takes twice its size. */
    private static final int LARGE_ARRAY = 512 << 10;

    private static final int LARGE_ARRAY_MARGIN = 4 << 10;

    /** The settings that are given, with the others derived from the container. */
    public static EngineSettings derive(
            @Nullable Long memory, @Nullable Integer threads, @Nullable Integer fanIn, @Nullable Long maxRecordSize) {
        long heap = Runtime.getRuntime().maxMemory();
        long budget = memory != null ? memory : defaultMemory(heap);
        int cores = threads != null ? threads : Runtime.getRuntime().availableProcessors();
        // A record is held several times over: as read, in its keys, as a frame and in the batch.
        long roomForRecord = Math.min(budget / 32, heap / 16);
        require(budget >= MIN_MEMORY, "memory must be at least 16MB");
        require(cores >= 1, "threads must be at least 1");
        require(fanIn == null || fanIn >= 2, "fan-in must be at least 2");
        require(
                maxRecordSize == null || (maxRecordSize >= 1 && maxRecordSize <= Math.min(roomForRecord, 256 << 20)),
                "max-record-size must be between 1B and the least of 256MB, memory / 32 and the Java heap / 16");
        int defaultFanIn = Math.clamp(budget / 4 / BLOCK_SIZE / ParallelMerge.blocksPerSource(2), 2, MAX_FAN_IN);
        long recordSize = maxRecordSize != null ? maxRecordSize : Math.min(DEFAULT_MAX_RECORD_SIZE, roomForRecord);
        return new EngineSettings(budget, cores, fanIn != null ? fanIn : defaultFanIn, BLOCK_SIZE, (int) recordSize);
    }

    /** Half of the container, or less where the heap and the runtime would not leave that much. */
    private static long defaultMemory(long heap) {
        long container = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        return Math.max(MIN_MEMORY, Math.min(container / 2, (container - heap - RUNTIME_MEMORY) / 4 * 3));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw ErrorCode.INVALID_PARAMETER.because(rule + ".");
        }
    }

    /** The bytes that a lane reads or writes at a time. Smaller chunks lose time in handing the turn on; larger ones outgrow a core's own cache. */
    public int chunkSize() {
        int size = Math.clamp(memory / 512, 64, 1 << 20);
        return size < LARGE_ARRAY ? size : size - LARGE_ARRAY_MARGIN;
    }

    /**
     * The lanes that read or write for one request: one more than the threads, as one mostly waits for the client, and fewer
     * where their buffers would crowd memory.
     */
    public int workers() {
        return Math.clamp(memory / 32 / CHUNKS_PER_WORKER / chunkSize(), 1, threads == 1 ? 1 : threads + 1);
    }

    /** The memory with which a request of this size, or -1 if that is not known, can finish. */
    public long minReservation(long bytes) {
        long usual = (long) workers() * CHUNKS_PER_WORKER * chunkSize() + minSortBuffer();
        return bytes < 0 || bytes > usual ? usual : Math.min(usual, (16 << 10) + 12 * bytes);
    }

    /** The part of the usual floor that is for the batch, and before that for the opening. */
    long minSortBuffer() {
        return Math.min(memory / 24, 32 << 20);
    }

    public MergeLimit mergeLimit() {
        return new MergeLimit(fanIn, memory / 4);
    }

    /** Whether one merge can take these runs at all, if less quickly than it would within the fan-in. */
    public boolean canMerge(List<Run> runs) {
        return !new MergeLimit(MAX_FAN_IN, memory / 4).isExceededBy(runs);
    }
}
