package dev.sortie.engine.result;

import dev.sortie.io.ByteSink;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.FrameSink;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a header, records and a footer to a {@link ByteSink}. The header is held back until the first records, so that
 * an early failure can still be sent as an error response.
 */
final class ResultSink implements FrameSink {
    private final ByteSink output;
    private byte[] pendingHeader;
    private final byte[] footer;

    /** The maximum number of bytes to write before the footer. */
    private final long maxBytes;

    private long toSkip;
    private volatile long written;

    /** Drops the first {@code skipped} bytes of the records, and writes at most {@code maxBytes} in total. */
    ResultSink(ByteSink output, UnsortedLines unsorted, long skipped, long maxBytes) {
        this.output = output;
        this.pendingHeader = unsorted.topBytes();
        this.footer = unsorted.footerBytes();
        this.toSkip = skipped;
        this.maxBytes = maxBytes - footer.length;
    }

    /** Writes the producer's output, and throws if {@code length} is not null and the total differs from it. */
    void fill(IOConsumer<FrameSink> producer, @Nullable Long length) throws IOException {
        producer.accept(this);
        writeHeader();
        if (length != null && written + footer.length != length) {
            throw new IllegalStateException(
                    "The result has " + (written + footer.length) + " bytes instead of " + length);
        }
        writeAll(ByteBuffer.wrap(footer));
    }

    @Override
    public void write(NativeBuffer region, long from, int count) throws IOException {
        writeHeader();
        int skipped = (int) Math.min(toSkip, count);
        toSkip -= skipped;
        writeAll(region.view(from + skipped, (int) Math.min(count - skipped, maxBytes - written)));
    }

    private void writeHeader() throws IOException {
        writeAll(ByteBuffer.wrap(pendingHeader));
        pendingHeader = new byte[0];
    }

    private void writeAll(ByteBuffer bytes) throws IOException {
        long total = written + bytes.remaining();
        if (bytes.hasRemaining()) {
            output.write(bytes);
        }
        written = total;
    }

    @Override
    public boolean takesFrames() {
        return false;
    }

    @Override
    public boolean isFull() {
        return written == maxBytes;
    }
}
