package dev.sortie.record.codec;

import dev.sortie.io.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.io.EndianUtils;

/** Reads lz4 frames one at a time. Commons Compress recurses for each empty frame, which could overflow the stack. */
final class Lz4Decoder extends BulkInputStream {
    /** Reads are capped at the window: after a longer one, the library keeps the wrong bytes as the next block's history. */
    private static final int WINDOW = 64 << 10;

    /** Three windows for a block, one for the history, and the input's buffer. */
    private static final int MEMORY = 5 * WINDOW;

    private final PushbackInputStream compressed;
    private InputStream frame = InputStream.nullInputStream();

    Lz4Decoder(InputStream source, DecoderMemory memory) {
        memory.reserve(MEMORY);
        compressed = new PushbackInputStream(new BufferedInputStream(source), Integer.BYTES);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        while (true) {
            int count = frame.read(bytes, from, Math.min(length, WINDOW));
            if (count >= 0 || !nextFrame()) {
                return count;
            }
        }
    }

    private boolean nextFrame() throws IOException {
        String magic = Codec.peek(compressed, Integer.BYTES);
        while (magic.matches(Codec.SKIPPABLE_FRAME)) {
            compressed.skipNBytes(Integer.BYTES);
            compressed.skipNBytes(Integer.toUnsignedLong(EndianUtils.readSwappedInteger(compressed)));
            magic = Codec.peek(compressed, Integer.BYTES);
        }
        if (!magic.isEmpty()) {
            frame = new FramedLZ4CompressorInputStream(compressed);
        }
        return !magic.isEmpty();
    }
}
