package dev.sortie.record.codec;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.sortie.io.ByteSink;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes one zstd frame, on the library's own threads where there is memory for them. */
final class ZstdCompressor implements Compressor {
    private static final int LEVEL = 1;
    private static final int BUFFER = 256 << 10;

    /** The input that one of the library's threads takes at a time. */
    private static final int JOB = 1 << 20;

    /** The native memory that libzstd allocates per context at this level. */
    private static final int CONTEXT_MEMORY = 3 << 19;

    private final ByteSink target;
    private final NativeBuffer buffer;
    private final ZstdCompressCtx context;

    ZstdCompressor(ByteSink target, MemoryReservation reservation, int threads) {
        // The library holds three more jobs than it has threads, each as input and as output.
        long parallelMemory = (long) threads * CONTEXT_MEMORY + 2L * (threads + 3) * JOB;
        boolean parallel = threads > 1 && reservation.canAfford(BUFFER + parallelMemory);
        this.target = target;
        this.buffer = reservation.allocate(BUFFER + (parallel ? parallelMemory : CONTEXT_MEMORY));
        this.context = new ZstdCompressCtx().setLevel(LEVEL).setChecksum(true);
        if (parallel) {
            context.setWorkers(threads).setJobSize(JOB);
        }
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            step(bytes, EndDirective.CONTINUE);
        }
    }

    @Override
    public void finish() throws IOException {
        for (boolean ended = false; !ended; ) {
            ended = step(ByteBuffer.allocate(0), EndDirective.END);
        }
    }

    /** Returns whether the library holds no more output. */
    private boolean step(ByteBuffer bytes, EndDirective directive) throws IOException {
        ByteBuffer output = buffer.view(0, BUFFER);
        boolean drained = context.compressByteBufferStream(output, bytes, directive);
        target.write(output.flip());
        return drained;
    }

    @Override
    public void close() {
        context.close();
        buffer.close();
    }
}
