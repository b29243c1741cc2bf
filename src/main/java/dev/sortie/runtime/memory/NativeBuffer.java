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
 * <p>Threads may use different parts of it at once, but not while it is being resized. Numbers are little-endian.
 */
public final class NativeBuffer implements AutoCloseable {
    /** With one constant segment, the JIT reduces an access to this class's bounds check and a load. */
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int OVERHANG = 2 * Long.BYTES;

    private final MemoryReservation reservation;
    private final MemoryMapping mapping;
    private final long address;
    private long capacity;

    /** {@code size + OVERHANG}, or 0 before the first resize and after closing. */
    private long reach;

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

    /** Pre-faults whole pages. Safe while other threads use or resize the buffer. */
    public void populate(long offset, long length) {
        if (offset + length <= size()) {
            mapping.populate(offset, length);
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

    public byte[] toArray(long offset, int length) {
        return ALL.asSlice(at(offset, length), length).toArray(ValueLayout.JAVA_BYTE);
    }

    /** A view for I/O, valid only until the buffer is resized or closed. */
    public ByteBuffer view(long offset, int length) {
        return ALL.asSlice(at(offset, length), length).asByteBuffer();
    }

    private long at(long offset) {
        return address + Objects.checkIndex(offset, reach);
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
