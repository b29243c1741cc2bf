package dev.sortie.engine;

import dev.sortie.compress.Outlet;
import dev.sortie.format.KeptLines;
import dev.sortie.lane.Sink;
import dev.sortie.memory.Region;
import dev.sortie.store.FrameProducer;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a header, records and a footer to an outlet. It holds the header back until there are records, so that an early
 * failure can still be answered as one.
 */
final class ResultSink implements Sink {
    private final Outlet outlet;
    private byte[] pendingHeader;
    private final byte[] footer;

    /** The most bytes that come before the footer. */
    private final long most;

    private long toSkip;
    private volatile long written;

    /** It skips the first bytes of the records, and writes no more than the most in all. */
    ResultSink(Outlet outlet, KeptLines around, long skipped, long most) {
        this.outlet = outlet;
        this.pendingHeader = around.topBytes();
        this.footer = around.footerBytes();
        this.toSkip = skipped;
        this.most = most - footer.length;
    }

    /** Writes what the producer gives, and throws unless that comes to the length, if one was promised. */
    void fill(FrameProducer producer, @Nullable Long length) throws IOException {
        producer.writeTo(this);
        writeHeader();
        if (length != null && written + footer.length != length) {
            throw new IllegalStateException(
                    "The result has " + (written + footer.length) + " bytes instead of " + length);
        }
        writeAll(ByteBuffer.wrap(footer));
    }

    @Override
    public void write(Region region, long from, int count) throws IOException {
        writeHeader();
        int skipped = (int) Math.min(toSkip, count);
        toSkip -= skipped;
        writeAll(region.view(from + skipped, (int) Math.min(count - skipped, most - written)));
    }

    private void writeHeader() throws IOException {
        writeAll(ByteBuffer.wrap(pendingHeader));
        pendingHeader = new byte[0];
    }

    private void writeAll(ByteBuffer bytes) throws IOException {
        long total = written + bytes.remaining();
        if (bytes.hasRemaining()) {
            outlet.write(bytes);
        }
        written = total;
    }

    @Override
    public boolean takesFrames() {
        return false;
    }

    @Override
    public boolean isFull() {
        return written == most;
    }
}
