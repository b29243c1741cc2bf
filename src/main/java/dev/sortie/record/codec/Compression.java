package dev.sortie.record.codec;

import dev.sortie.io.ByteSink;
import dev.sortie.runtime.memory.MemoryReservation;

/** How to compress a result: with {@code codec}, on at most {@code threads} threads. */
public record Compression(Codec codec, int threads) {
    public static final Compression NONE = new Compression(Codec.NONE, 1);

    public boolean isNone() {
        return codec == Codec.NONE;
    }

    /** What a file name ends with, such as {@code .gz}; empty without compression. */
    public String extension() {
        return switch (codec) {
            case GZIP -> ".gz";
            case ZSTD -> ".zst";
            default -> "";
        };
    }

    public String mediaType() {
        return "application/" + codec;
    }

    /** Allocates the compressor's memory from {@code reservation}. Nothing reaches {@code target} before the first write. */
    public Compressor open(ByteSink target, MemoryReservation reservation) {
        return codec == Codec.GZIP
                ? new GzipCompressor(target, reservation, threads)
                : new ZstdCompressor(target, reservation, threads);
    }
}
