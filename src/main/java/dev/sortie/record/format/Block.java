package dev.sortie.record.format;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** Whole records, the last with its line end like the others. Filled again and again, by one thread at a time. */
public final class Block {
    /** Spare bytes past the capacity: room for a missing line end, and for scanners to read words beyond it. */
    public static final int PADDING = 32;

    /** Pays for the capacity beyond the usual, before it is taken and after it is given up. */
    private final LongConsumer account;

    private final byte[] usual;
    private byte[] bytes;
    private int length;
    private long offset;
    private OptionalLong linesBefore = OptionalLong.empty();

    public Block(int capacity, LongConsumer account) {
        this.account = account;
        this.usual = new byte[capacity + PADDING];
        this.bytes = usual;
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

    /** The bytes of records that came before it in the input. */
    public long offset() {
        return offset;
    }

    /** The lines that came before it in the input, where its source skips blocks and so has to tell. */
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

    /** Makes room for a long record, keeping what the block holds. */
    public void grow(int newCapacity) {
        account.accept(newCapacity - capacity());
        bytes = Arrays.copyOf(bytes, newCapacity + PADDING);
    }

    /** Goes back to the usual capacity. */
    public void shrink() {
        int extra = bytes.length - usual.length;
        if (extra > 0) {
            bytes = usual;
            account.accept(-extra);
        }
    }
}
