package dev.sortie.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * A buffer outside the Java heap that grows and shrinks in place. It is not cleared, and may hold an earlier request's
 * bytes. Every access is checked against its size; a word may reach a little past the end, and those bytes mean nothing.
 *
 * <p>Threads may use different parts of it at once, but not while it is being resized. Numbers are little-endian.
 */
public final class NativeBuffer implements AutoCloseable {
    /** Going through one constant segment lets the JIT reduce an access to our own check and a load. */
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int OVERHANG = 2 * Long.BYTES;

    private final MemoryReservation reservation;
    private final MemoryMapping mapping;
    private final long address;
    private long capacity;

    /** The size plus the overhang, or 0 while the region is empty. */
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

    /** Takes this size, waiting for the memory if need be. */
    public void resize(long size) {
        Objects.checkIndex(size, capacity + 1);
        reservation.resize(mapping, size);
        reach = size + OVERHANG;
    }

    /** Takes this size, unless that would pass the capacity, mean waiting or take from others. */
    public boolean tryResize(long size) {
        boolean resized = size <= capacity && reservation.tryResize(mapping, size);
        if (resized) {
            reach = size + OVERHANG;
        }
        return resized;
    }

    /** Takes the cost of first touching some whole pages now. Other threads may be using or resizing the region. */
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

    /** The source may be this region, and the two stretches may overlap. */
    public void put(long offset, NativeBuffer source, long from, long length) {
        MemorySegment.copy(ALL, source.at(from, length), ALL, at(offset, length), length);
    }

    public byte[] toArray(long offset, int length) {
        return ALL.asSlice(at(offset, length), length).toArray(ValueLayout.JAVA_BYTE);
    }

    /** A view for I/O, which must not be kept. */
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
