package dev.sortie.record.format;

import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** A reusable buffer of whole records, each with its line end. Used by one thread at a time. */
public final class Block {
    /** Spare bytes after the capacity, for a missing last line end and for scanners and copies that read past a record. */
    public static final int PADDING = 2 + NativeBuffer.STEP;

    /** Charges growth to a memory reservation: called before growing, and with a negative amount after shrinking. */
    private final LongConsumer account;

    private final byte[] initial;
    private byte[] bytes;
    private int length;
    private long offset;
    private OptionalLong linesBefore = OptionalLong.empty();

    public Block(int capacity, LongConsumer account) {
        this.account = account;
        this.initial = new byte[capacity + PADDING];
        this.bytes = initial;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public int capacity() {
        return bytes.length - PADDING;
    }

    /** The offset of this block in the input, counted from the end of the header. */
    public long offset() {
        return offset;
    }

    /** The number of input lines before this block. Set only by a source that skips blocks, such as a replica's share. */
    public OptionalLong linesBefore() {
        return linesBefore;
    }

    public void follows(long lines) {
        linesBefore = OptionalLong.of(lines);
    }

    public void filled(long newOffset, int newLength) {
        offset = newOffset;
        length = newLength;
    }

    /** Enlarges the buffer for a long record, keeping its contents. */
    public void grow(int newCapacity) {
        account.accept(newCapacity - capacity());
        bytes = Arrays.copyOf(bytes, newCapacity + PADDING);
    }

    /** Returns to the initial capacity. */
    public void shrink() {
        int extra = bytes.length - initial.length;
        if (extra > 0) {
            bytes = initial;
            account.accept(-extra);
        }
    }
}
