package dev.sortie.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Memory for direct I/O, outside the budget. It is aligned, and in huge pages where Linux has them: a device then gets one
 * piece of physical memory for each write instead of hundreds, which can double its speed.
 */
public final class HugePages implements AutoCloseable {
    private static final int PAGE = 2 << 20;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;

    /** Takes memory only where it is written. */
    public HugePages(int size) {
        MemoryMapping mapping = new MemoryMapping(MemoryMapping.SMALL_PAGES_UP_TO + size + PAGE);
        long start = Math.ceilDiv(mapping.address + MemoryMapping.SMALL_PAGES_UP_TO, PAGE) * PAGE;
        this.memory = MemorySegment.ofAddress(start).reinterpret(size, arena, _ -> mapping.unmap());
    }

    /** A view that throws if it is used after {@link #close}. */
    public ByteBuffer view(int offset, int length) {
        return memory.asSlice(offset, length).asByteBuffer();
    }

    @Override
    public void close() {
        arena.close();
    }
}
