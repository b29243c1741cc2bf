package dev.sortie.server.connection;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * How many connections the memory allows, and with what buffers. A connection has a read and a write buffer in direct
 * memory from the moment it is accepted. From the first byte of a request, it also has a copy of the read buffer and
 * {@link #HEAP_PER_REQUEST} on the heap. Both come before any key is checked, and lie outside {@code sortie.memory}.
 *
 * @param bufferMemory the bytes for the socket buffers of all connections together
 * @param requestHeap the bytes of heap for the requests of all connections together
 */
record ConnectionBudget(long bufferMemory, long requestHeap) {
    /** Tomcat's own size, which takes a system call for every eighty lines. */
    static final int SMALLEST_BUFFER = 8 << 10;

    /** By default, connections are given up before buffers shrink below this. */
    private static final int USUAL_BUFFER = 64 << 10;

    private static final int LARGEST_BUFFER = 128 << 10;

    /** Tomcat's buffers for the headers and bodies of a request and its response. */
    private static final int HEAP_PER_REQUEST = 112 << 10;

    /** What the service takes of the heap by itself, with room to collect garbage. */
    private static final long RESERVED_HEAP = 64 << 20;

    /** Each connection may take a thread. */
    private static final int LARGEST_DEFAULT_LIMIT = 1000;

    /**
     * The buffers get at most half of the direct memory, as the sockets between replicas need it too; a quarter of the
     * heap's size, for their copies there; and a sixteenth of the container, which sort memory and the JVM leave free.
     * Requests get two thirds of the heap that is not reserved, or a third of a small one.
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
        return Math.clamp(bufferMemory / (2 * USUAL_BUFFER), 1, LARGEST_DEFAULT_LIMIT);
    }

    /** The most connections that fit with the smallest buffers. */
    int highestLimit() {
        long fitting =
                Math.min(bufferMemory / (2 * SMALLEST_BUFFER), requestHeap / (HEAP_PER_REQUEST + SMALLEST_BUFFER));
        return Math.clamp(fitting, 1, Integer.MAX_VALUE);
    }

    /** The size of each buffer with so many connections: a multiple of the smallest. */
    int bufferSize(int limit) {
        long fitting = Math.min(bufferMemory / limit / 2, requestHeap / limit - HEAP_PER_REQUEST);
        return Math.clamp(fitting, SMALLEST_BUFFER, LARGEST_BUFFER) / SMALLEST_BUFFER * SMALLEST_BUFFER;
    }
}
