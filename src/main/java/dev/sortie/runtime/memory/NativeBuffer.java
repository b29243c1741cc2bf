package dev.sortie.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * An off-heap buffer that grows and shrinks in place. It is not zeroed, and may hold an earlier request's bytes. Every
 * access is bounds-checked, but may reach {@link #OVERHANG} bytes past the end, where the contents are undefined.
 *
 * <p>Threads may use different parts of it at once, also while it grows, but not while it shrinks. Numbers are little-endian.
 */
public final class NativeBuffer implements AutoCloseable {
    /** With one constant segment, the JIT reduces an access to this class's bounds check and a load. */
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    /** {@link #append} copies this many bytes at a time. */
    public static final int STEP = 4 * Long.BYTES;

    public static final int CACHE_LINE = 64;
    private static final int OVERHANG = STEP;

    /** Up to this length, copying by words is faster than the JVM's routine, which takes 17 ns to get started. */
    private static final int MAX_SHORT_COPY = 384;

    /** No address has its top bits set. Clearing them lets the JIT drop the bounds checks of {@link #ALL}. */
    private static final long ADDRESS_BITS = -1L >>> 4;

    private final MemoryReservation reservation;
    private final MemoryMapping mapping;
    private final long address;
    private long capacity;

    /** {@code size + OVERHANG}, or 0 before the first resize and after closing. */
    private long reach;

    @SuppressWarnings("unused")
    private int prefetched;

    NativeBuffer(MemoryReservation reservation, MemoryMapping mapping, long capacity) {
        this.reservation = reservation;
        this.mapping = mapping;
        this.address = mapping.address;
        this.capacity = capacity;
    }

    public long size() {
        return Math.max(0, reach - OVERHANG);
    }

    /** Resizes the buffer, waiting for memory if necessary. */
    public void resize(long size) {
        Objects.checkIndex(size, capacity + 1);
        reservation.resize(mapping, size);
        reach = size + OVERHANG;
    }

    /** Resizes the buffer, or returns false if that would exceed the capacity or the request's fair share, or wait. */
    public boolean tryResize(long size) {
        boolean resized = size <= capacity && reservation.tryResize(mapping, size);
        if (resized) {
            reach = size + OVERHANG;
        }
        return resized;
    }

    /**
     * Reads one byte of each cache line in {@code [from, to)}. The reads are independent, so the processor overlaps the
     * cache misses that a walk from record to record would take one at a time.
     */
    public void prefetch(long from, long to) {
        int sum = 0;
        for (long line = from; line < to; line += CACHE_LINE) {
            sum += getByte(line);
        }
        keepReads(sum);
    }

    /** Keeps the JIT from dropping reads that are made only to fetch their cache lines, given the sum of their values. */
    public void keepReads(int sum) {
        if (sum == Integer.MIN_VALUE) {
            prefetched = sum;
        }
    }

    public byte getByte(long offset) {
        return ALL.get(ValueLayout.JAVA_BYTE, at(offset));
    }

    public int getInt(long offset) {
        return ALL.get(INT, at(offset));
    }

    public long getLong(long offset) {
        return ALL.get(LONG, at(offset));
    }

    public void putInt(long offset, int value) {
        ALL.set(INT, at(offset), value);
    }

    public void putLong(long offset, long value) {
        ALL.set(LONG, at(offset), value);
    }

    public void put(long offset, byte[] source, int from, int length) {
        MemorySegment.copy(source, from, ALL, ValueLayout.JAVA_BYTE, at(offset, length), length);
    }

    /** The source may be this buffer, and the two ranges may overlap. */
    public void put(long offset, NativeBuffer source, long from, long length) {
        MemorySegment.copy(ALL, source.at(from, length), ALL, at(offset, length), length);
    }

    /** Like {@code put}, and faster for a record, but it may read and overwrite up to {@link #STEP} bytes more. */
    public void append(long offset, NativeBuffer source, long from, int length) {
        if (length > MAX_SHORT_COPY) {
            put(offset, source, from, length);
            return;
        }
        long read = source.at(from, length);
        long written = at(offset, length);
        for (int done = 0; done < length; done += STEP) {
            long at = (read + done) & ADDRESS_BITS;
            putStep(
                    written + done,
                    ALL.get(LONG, at),
                    ALL.get(LONG, at + 8),
                    ALL.get(LONG, at + 16),
                    ALL.get(LONG, at + 24));
        }
    }

    /** Likewise from an array, which must have those further bytes. */
    public void append(long offset, byte[] source, int from, int length) {
        if (length > MAX_SHORT_COPY) {
            put(offset, source, from, length);
            return;
        }
        long written = at(offset, length);
        for (int done = 0; done < length; done += STEP) {
            int at = from + done;
            putStep(
                    written + done,
                    Swar.get(source, at),
                    Swar.get(source, at + 8),
                    Swar.get(source, at + 16),
                    Swar.get(source, at + 24));
        }
    }

    private static void putStep(long address, long first, long second, long third, long fourth) {
        long at = address & ADDRESS_BITS;
        ALL.set(LONG, at, first);
        ALL.set(LONG, at + 8, second);
        ALL.set(LONG, at + 16, third);
        ALL.set(LONG, at + 24, fourth);
    }

    public byte[] toArray(long offset, int length) {
        return ALL.asSlice(at(offset, length), length).toArray(ValueLayout.JAVA_BYTE);
    }

    /** A view for I/O, valid only until the buffer is resized or closed. */
    public ByteBuffer view(long offset, int length) {
        return ALL.asSlice(at(offset, length), length).asByteBuffer();
    }

    private long at(long offset) {
        return (address + Objects.checkIndex(offset, reach)) & ADDRESS_BITS;
    }

    private long at(long offset, long length) {
        return address + Objects.checkFromIndexSize(offset, length, reach);
    }

    @Override
    public void close() {
        reach = 0;
        capacity = -1;
        reservation.free(this, mapping);
    }
}
