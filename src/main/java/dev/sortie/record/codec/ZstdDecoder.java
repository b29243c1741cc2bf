package dev.sortie.record.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads zstd frames (RFC 8878), and reserves the window that each frame's header declares.
 *
 * <p>From a pipe, {@code zstd --long} declares 128 MiB however small the data is. libzstd touches window pages only as it
 * fills them, so a frame with too large a window is still decoded until its output exceeds the reservation.
 */
final class ZstdDecoder extends BulkInputStream {
    private static final int MAGIC = 0xFD2FB528;
    private static final int MAX_HEADER_BYTES = 18;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int MAX_WINDOW_LOG = 31;
    private static final int BLOCK = 128 << 10;

    /** Enough for levels up to 19. Reserved at the start, because the sort may hold the spare memory by a later frame. */
    private static final int USUAL_WINDOW = 8 << 20;

    private final InputStream source;
    private final DecoderMemory memory;
    private final ByteBuffer input =
            ByteBuffer.allocate(BLOCK).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    private ZstdDecompressCtx context = newContext();
    private boolean inFrame;
    private long reserved;
    private long window;
    private long frameOutput;

    ZstdDecoder(InputStream source, DecoderMemory memory) {
        this.source = source;
        this.memory = memory;
    }

    private static ZstdDecompressCtx newContext() {
        return new ZstdDecompressCtx().setLongMax(MAX_WINDOW_LOG);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        ByteBuffer output = ByteBuffer.wrap(bytes, from, length);
        while (length > 0 && output.position() == from) {
            if (!inFrame && !startFrame()) {
                return -1;
            }
            decode(output);
            if (inFrame && output.position() == from && !input.hasRemaining() && !fill(1)) {
                throw new EOFException();
            }
        }
        frameOutput += output.position() - from;
        if (window > reserved && frameOutput > reserved) {
            throw windowTooLarge();
        }
        return output.position() - from;
    }

    private void decode(ByteBuffer output) throws IOException {
        try {
            inFrame = !context.decompressByteBufferStream(output, input);
        } catch (ZstdException e) {
            long code = Math.abs(e.getErrorCode());
            if (code == Zstd.errFrameParameterWindowTooLarge() || code == Zstd.errMemoryAllocation()) {
                throw windowTooLarge();
            }
            throw new IOException(e);
        }
    }

    /** Returns false at the end of the input. */
    private boolean startFrame() throws IOException {
        if (!fill(MAX_HEADER_BYTES) && !input.hasRemaining()) {
            return false;
        }
        if (window > reserved) {
            // The library would keep the oversized buffer, and let later frames fill all of it.
            context.close();
            context = newContext();
        }
        window = declaredWindow();
        frameOutput = 0;
        long usual = Math.min(USUAL_WINDOW, memory.largestWindow() / 4);
        long needed = Math.clamp(window, usual, memory.largestWindow());
        if (needed > reserved) {
            memory.reserve(needed);
            reserved = needed;
        }
        return true;
    }

    /** {@code min(window size, content size)} of the next frame; 0 for a skippable or malformed frame. */
    private long declaredWindow() {
        int start = input.position();
        if (input.remaining() < 6 || input.getInt(start) != MAGIC) {
            return 0;
        }
        long content = Zstd.getFrameContentSize(input.array(), start, input.remaining());
        if ((input.get(start + 4) & SINGLE_SEGMENT) != 0) {
            return Math.max(0, content);
        }
        int descriptor = input.get(start + 5) & 0xFF;
        long declared = (8L + (descriptor & 7)) << (7 + (descriptor >> 3));
        return content < 0 ? declared : Math.min(declared, content);
    }

    /** Reads until {@code wanted} bytes are buffered. Returns false if the input ends first. */
    private boolean fill(int wanted) throws IOException {
        while (input.remaining() < wanted) {
            input.compact().flip();
            int count = source.read(input.array(), input.limit(), input.capacity() - input.limit());
            if (count < 0) {
                return false;
            }
            input.limit(input.limit() + count);
        }
        return true;
    }

    private ProblemException windowTooLarge() {
        return ErrorCode.UNSUPPORTED_INPUT
                .because("The zstd data needs a window of " + window + " bytes, more than the memory allows."
                        + " Decompress it first, compress it without --long or --ultra, or give the sort more memory.")
                .pastLimit(memory.largestWindow());
    }

    @Override
    public void close() {
        context.close();
    }
}
