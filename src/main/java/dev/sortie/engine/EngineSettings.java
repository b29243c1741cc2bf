package dev.sortie.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.ParallelMerge;
import dev.sortie.engine.run.Run;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.RequestSize;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The engine's settings, and the buffer sizes that follow from them.
 *
 * @param memory the budget, in bytes, for the buffers of all requests together
 * @param threads the maximum number of threads that compute for one request
 * @param fanIn the maximum number of runs in one merge
 * @param blockSize the size of a run's blocks, which are the unit of checksums and reads
 */
public record EngineSettings(long memory, int threads, int fanIn, int blockSize, int maxRecordSize) {
    private static final long MIN_MEMORY = 16 << 20;
    private static final int BLOCK_SIZE = 32 << 10;
    private static final int DEFAULT_MAX_RECORD_SIZE = 32 << 20;

    /** Each run of a merge holds a file open. */
    private static final int MAX_FAN_IN = 512;

    /** What the JVM needs beside its heap: classes, compiled code, thread stacks. */
    private static final long RUNTIME_MEMORY = 192 << 20;

    /** A worker needs 3/4 of a chunk each for its input block and its sort entries, 3/2 for its frames and one for its output. */
    private static final int CHUNKS_PER_WORKER = 4;

    /** From this size, G1 may give an array whole regions, so one just over a power of two takes twice its size. */
    private static final int LARGE_ARRAY = 512 << 10;

    private static final int LARGE_ARRAY_MARGIN = 4 << 10;

    /** Validates the given settings, and derives each null one from the container's memory and cores. */
    public static EngineSettings derive(
            @Nullable Long memory, @Nullable Integer threads, @Nullable Integer fanIn, @Nullable Long maxRecordSize) {
        long heap = Runtime.getRuntime().maxMemory();
        long budget = memory != null ? memory : defaultMemory(heap);
        int cores = threads != null ? threads : Runtime.getRuntime().availableProcessors();
        // A record is in memory several times at once: as read, in its keys, as a frame and in the sort buffer.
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

    /**
     * The bytes that a worker reads or writes at a time. Smaller chunks spend more time passing the turn between workers;
     * larger ones do not fit in a core's cache. Blocks and sort entries are on the heap, so a small heap limits it too.
     */
    public int chunkSize() {
        int size = Math.clamp(Math.min(memory / 512, Runtime.getRuntime().maxMemory() / 256), 64, 2 << 20);
        return size < LARGE_ARRAY ? size : size - LARGE_ARRAY_MARGIN;
    }

    /**
     * The number of workers that read or write for one request: {@code threads + 1}, because one is usually waiting for
     * the client, or fewer if their buffers would take more than 1/32 of the memory.
     */
    public int workers() {
        return Math.clamp(memory / 32 / CHUNKS_PER_WORKER / chunkSize(), 1, threads == 1 ? 1 : threads + 1);
    }

    /** The least memory with which an input of {@code bytes} (-1 if unknown) can be sorted. */
    public long minReservation(long bytes) {
        long usual = (long) workers() * CHUNKS_PER_WORKER * chunkSize() + minSortBuffer();
        return bytes < 0 || bytes > usual ? usual : Math.min(usual, (16 << 10) + 12 * bytes);
    }

    /** The budget for these settings. An idle request keeps its workers' buffers, and sort buffer for about one block. */
    public MemoryBudget budget(Duration maxWait) {
        long usual = minReservation(-1);
        long idle = usual - minSortBuffer() + Math.min(minSortBuffer(), (long) CHUNKS_PER_WORKER * chunkSize());
        return new MemoryBudget(memory, maxWait, new RequestSize(usual, idle));
    }

    /** The part of the minimum reservation that holds the input sample at first, and the sort buffer later. */
    long minSortBuffer() {
        return Math.min(memory / 24, 32 << 20);
    }

    public MergeLimit mergeLimit() {
        return new MergeLimit(fanIn, memory / 4);
    }

    /** Whether these runs fit in a single merge, even if that exceeds the configured fan-in and is slower. */
    public boolean canMerge(List<Run> runs) {
        return !new MergeLimit(MAX_FAN_IN, memory / 4).isExceededBy(runs);
    }
}
