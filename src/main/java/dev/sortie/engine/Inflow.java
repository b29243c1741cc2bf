package dev.sortie.engine;

import dev.sortie.decode.BulkInputStream;
import dev.sortie.decode.Packing;
import dev.sortie.decode.Unpacked;
import dev.sortie.decode.Utf16;
import dev.sortie.memory.Lease;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A body that has been admitted, as a stream that is unpacked, in UTF-8 and held to {@code max-input-size}. */
final class Inflow implements AutoCloseable {
    /** What zstd needs at levels up to 19, and RFC 9659 allows. */
    private static final int LARGEST_WINDOW = 8 << 20;

    private final Engine engine;
    private final AtomicLong size = new AtomicLong();
    private final InputStream stream;
    private Lease lease;
    private @Nullable Unpacked unpacked;

    Inflow(Engine engine, Body body) throws IOException {
        this(engine, body, Utf16::convertIfMarked);
    }

    /** Takes what is to be done to the unpacked bytes in place of the conversion to UTF-8. */
    Inflow(Engine engine, Body body, IOUnaryOperator<InputStream> conversion) throws IOException {
        this.engine = engine;
        this.lease = engine.budget().admit(engine.settings().floor(body.length()));
        try {
            PushbackInputStream sent = new PushbackInputStream(body.stream(), Packing.MAGIC_LENGTH);
            Packing packing = Packing.of(sent);
            this.stream = conversion.apply(counted(packing == Packing.NONE ? sent : unpack(sent, packing), size));
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** A packed body is admitted anew, because its length says nothing of the memory that it needs. */
    private InputStream unpack(InputStream sent, Packing packing) {
        long affordable = Long.highestOneBit(engine.settings().memory() / 8);
        int window = packing == Packing.ZSTD ? (int) Math.min(LARGEST_WINDOW, affordable) : 0;
        lease.close();
        lease = engine.budget().admit(engine.settings().floor(-1) + window);
        if (window > 0) {
            // The decoder allocates for itself. This region is never touched, and only pays for that.
            lease.allocate(window);
        }
        unpacked = new Unpacked(counted(sent, new AtomicLong()), packing, window);
        return unpacked;
    }

    private InputStream counted(InputStream source, AtomicLong total) {
        return BulkInputStream.watched(source, count -> engine.checkInputSize(total.addAndGet(count)));
    }

    InputStream stream() {
        return stream;
    }

    boolean isPacked() {
        return unpacked != null;
    }

    Lease lease() {
        return lease;
    }

    /** The bytes that have been read so far, counted unpacked. */
    long size() {
        return size.get();
    }

    @Override
    public void close() {
        try {
            if (unpacked != null) {
                unpacked.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            lease.close();
        }
    }
}
