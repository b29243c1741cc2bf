package dev.sortie.compress;

import dev.sortie.decode.Codec;
import dev.sortie.memory.Lease;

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
    public Compressor open(Outlet target, Lease lease) {
        return codec == Codec.GZIP
                ? new GzipCompressor(target, lease, threads)
                : new ZstdCompressor(target, lease, threads);
    }
}
