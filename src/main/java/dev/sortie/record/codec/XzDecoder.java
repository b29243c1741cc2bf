package dev.sortie.record.codec;

import dev.sortie.runtime.error.ErrorCode;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.tukaani.xz.ArrayCache;
import org.tukaani.xz.XZInputStream;

/**
 * Reads xz streams, and reserves each block's dictionary as the library asks for it. Commons Compress wraps the same
 * library, but hides this hook.
 */
final class XzDecoder extends ArrayCache {
    /** The library's only other array, for a chunk of input, is no larger. */
    private static final int CHUNK = 64 << 10;

    private final DecoderMemory memory;

    /** Blocks are decoded one after another, so they share it. */
    private byte[] dictionary = new byte[0];

    private XzDecoder(DecoderMemory memory) {
        this.memory = memory;
    }

    static InputStream open(InputStream source, DecoderMemory memory) throws IOException {
        return new XZInputStream(new BufferedInputStream(source), new XzDecoder(memory));
    }

    @Override
    public byte[] getByteArray(int size, boolean fillWithZeros) {
        if (size <= CHUNK) {
            return new byte[size];
        }
        if (size > memory.largestWindow()) {
            throw ErrorCode.UNSUPPORTED_INPUT
                    .because("The xz data needs a dictionary of " + size + " bytes, more than the memory allows."
                            + " Decompress it first, compress it at a lower level, or give the sort more memory.")
                    .pastLimit(memory.largestWindow());
        }
        if (size > dictionary.length || fillWithZeros) {
            dictionary = new byte[0];
            memory.reserve(size + 2L * CHUNK);
            dictionary = new byte[size];
        }
        return dictionary;
    }
}
