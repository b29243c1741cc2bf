package dev.sortie.record.codec;

import dev.sortie.runtime.error.ErrorCode;
import org.tukaani.xz.ArrayCache;

/** Reserves memory for each xz block's dictionary as the library allocates it. Commons Compress hides this hook. */
final class XzDictionaryCache extends ArrayCache {
    /** The size limit of the library's only other array, an input buffer. Any larger request is for the dictionary. */
    private static final int CHUNK = 64 << 10;

    private final DecoderMemory memory;

    /** Reused by all blocks, since they are decoded one after another. */
    private byte[] dictionary = new byte[0];

    XzDictionaryCache(DecoderMemory memory) {
        this.memory = memory;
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
