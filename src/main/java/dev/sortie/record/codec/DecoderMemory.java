package dev.sortie.record.codec;

/** Accounts for a decoder's buffers and its window: the recent output to which compressed data refers back. */
public interface DecoderMemory {
    /** The largest window, in bytes, that the memory budget allows. */
    long largestWindow();

    /** Sets the total reservation to {@code bytes}, waiting if necessary. A decoder calls this before it allocates. */
    void reserve(long bytes);
}
