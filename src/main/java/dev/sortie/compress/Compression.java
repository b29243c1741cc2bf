package dev.sortie.compress;

import dev.sortie.decode.Packing;
import dev.sortie.memory.Lease;

/**
 * How a result is to be compressed.
 *
 * @param threads the most that may compress at once
 */
public record Compression(Packing packing, int threads) {
    public static final Compression NONE = new Compression(Packing.NONE, 1);

    public boolean isNone() {
        return packing == Packing.NONE;
    }

    /** The type of a compressed file. */
    public String mediaType() {
        return "application/" + packing;
    }

    /** Takes the memory from the lease, and writes nothing until it is written to. */
    public Compressor open(Outlet target, Lease lease) {
        return packing == Packing.GZIP
                ? new GzipCompressor(target, lease, threads)
                : new ZstdCompressor(target, lease, threads);
    }
}
