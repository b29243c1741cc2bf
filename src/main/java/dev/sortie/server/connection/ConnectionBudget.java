package dev.sortie.server.connection;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * Derives the connection limit and the socket buffer size from the available memory. With buffers of size {@code b}, a
 * connection costs {@code 2 * b} of direct memory once accepted, and {@code b + HEAP_PER_REQUEST} of heap from its
 * request's first byte. Both are spent before the API key is checked, and are not part of {@code sortie.memory}.
 *
 * @param bufferMemory the bytes for the socket buffers of all connections together
 * @param requestHeap the bytes of heap for the requests of all connections together
 */
record ConnectionBudget(long bufferMemory, long requestHeap) {
    /** Tomcat's default. It is slow for bulk data: one system call for about eighty lines. */
    static final int MIN_BUFFER = 8 << 10;

    /** The default connection limit is chosen so that each socket buffer can have this size. */
    private static final int PREFERRED_BUFFER = 64 << 10;

    private static final int MAX_BUFFER = 128 << 10;

    /** Tomcat's buffers for the headers and bodies of a request and its response. */
    private static final int HEAP_PER_REQUEST = 112 << 10;

    /** The heap that the idle service needs, with headroom for the garbage collector. */
    private static final long RESERVED_HEAP = 64 << 20;

    /** A cap, since each connection may occupy a thread. */
    private static final int MAX_DEFAULT_LIMIT = 1000;

    /**
     * {@code bufferMemory = min(direct / 2, heap / 4, container / 16)}: sockets between replicas also need direct memory,
     * read buffers are copied to the heap, and the sort and the JVM leave only a sixteenth of the container free. {@code
     * requestHeap} is two thirds of the unreserved heap, and at least a third of the whole heap.
     */
    static ConnectionBudget ofThisProcess() {
        long heap = Runtime.getRuntime().maxMemory();
        long directCap = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
        long direct = directCap > 0 ? directCap : heap;
        long container =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new ConnectionBudget(
                Math.min(direct / 2, Math.min(heap / 4, container / 16)),
                Math.max(heap / 3, (heap - RESERVED_HEAP) / 3 * 2));
    }

    int defaultLimit() {
        return Math.clamp(bufferMemory / (2 * PREFERRED_BUFFER), 1, MAX_DEFAULT_LIMIT);
    }

    /** The most connections that fit with the smallest buffers. */
    int maxLimit() {
        long fitting = Math.min(bufferMemory / (2 * MIN_BUFFER), requestHeap / (HEAP_PER_REQUEST + MIN_BUFFER));
        return Math.clamp(fitting, 1, Integer.MAX_VALUE);
    }

    /** The largest buffer size that fits {@code limit} connections, rounded down to a multiple of the minimum. */
    int bufferSize(int limit) {
        long fitting = Math.min(bufferMemory / limit / 2, requestHeap / limit - HEAP_PER_REQUEST);
        return Math.clamp(fitting, MIN_BUFFER, MAX_BUFFER) / MIN_BUFFER * MIN_BUFFER;
    }
}
