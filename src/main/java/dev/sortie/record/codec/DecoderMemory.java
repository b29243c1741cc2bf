package dev.sortie.record.codec;

/** Pays for a decoder's window, which is the recent output that the compressed data refers back to, and its buffers. */
public interface DecoderMemory {
    /** The largest window that can be paid for. */
    long largestWindow();

    /** Sets how many bytes are paid for in all, waiting if need be. A decoder calls it before it takes them. */
    void reserve(long bytes);
}
