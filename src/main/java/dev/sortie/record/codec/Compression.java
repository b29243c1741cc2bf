package dev.sortie.record.codec;

import dev.sortie.io.ByteSink;
import dev.sortie.runtime.memory.MemoryReservation;

/**
 * How a result is to be compressed.
 *
 * @param threads the most that may compress at once
 */
public record Compression(Codec codec, int threads) {
    public static final Compression NONE = new Compression(Codec.NONE, 1);

    public boolean isNone() {
        return codec == Codec.NONE;
    }

    /** The type of a compressed file. */
    public String mediaType() {
        return "application/" + codec;
    }

    /** Takes the memory from the lease, and writes nothing until it is written to. */
    public Compressor open(ByteSink target, MemoryReservation reservation) {
        return codec == Codec.GZIP
                ? new GzipCompressor(target, reservation, threads)
                : new ZstdCompressor(target, reservation, threads);
    }
}
