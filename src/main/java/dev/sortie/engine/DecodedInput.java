package dev.sortie.engine;

import dev.sortie.io.BulkInputStream;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.DecoderMemory;
import dev.sortie.record.codec.Decompressor;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOUnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A body as a decompressed stream, limited to {@code max-input-size}, with the request's memory reservation. */
public final class DecodedInput implements AutoCloseable {
    private final Engine engine;
    private final AtomicLong size = new AtomicLong();
    private final InputStream stream;
    private final boolean ownsAdmission;
    private MemoryReservation reservation;
    private @Nullable Decompressor decompressor;

    /** Waits for admission. {@code conversion} is applied after decompression, for example to convert to UTF-8. */
    public DecodedInput(Engine engine, Body body, IOUnaryOperator<InputStream> conversion) throws IOException {
        this(engine, body, conversion, null);
    }

    /** Uses and later closes {@code given}, if that is not null, in place of waiting for admission. */
    DecodedInput(Engine engine, Body body, IOUnaryOperator<InputStream> conversion, @Nullable MemoryReservation given)
            throws IOException {
        this.engine = engine;
        this.ownsAdmission = given == null;
        this.reservation =
                given != null ? given : engine.budget().admit(engine.settings().minReservation(body.length()));
        try {
            PushbackInputStream sent = new PushbackInputStream(body.stream(), Codec.MAGIC_LENGTH);
            Codec codec = Codec.of(sent);
            this.stream = conversion.apply(counted(codec == Codec.NONE ? sent : decompress(sent, codec), size));
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private InputStream decompress(InputStream sent, Codec codec) throws IOException {
        DecoderAccount account = new DecoderAccount(codec != Codec.ZSTD);
        decompressor = new Decompressor(counted(sent, new AtomicLong()), codec, account);
        account.admitOnce(0);
        return decompressor;
    }

    private InputStream counted(InputStream source, AtomicLong total) {
        return BulkInputStream.watched(source, count -> engine.checkInputSize(total.addAndGet(count)));
    }

    public InputStream stream() {
        return stream;
    }

    public boolean isCompressed() {
        return decompressor != null;
    }

    public MemoryReservation reservation() {
        return reservation;
    }

    /** The number of decompressed bytes read so far. */
    long size() {
        return size.get();
    }

    @Override
    public void close() {
        try {
            if (decompressor != null) {
                Uncheck.run(decompressor::close);
            }
        } finally {
            reservation.close();
        }
    }

    /** Charges a decompressor's memory to the reservation. */
    private final class DecoderAccount implements DecoderMemory {
        private final boolean onHeap;
        private boolean admitted;
        private long heapBytes;

        /** A native decoder allocates its own memory. This buffer is never touched; it only accounts for that memory. */
        private @Nullable NativeBuffer nativeBytes;

        DecoderAccount(boolean onHeap) {
            this.onHeap = onHeap;
        }

        /** Half of the budget must remain for the minimum reservation, a merge and a long record. */
        @Override
        public long largestWindow() {
            long half = engine.settings().memory() / 2;
            return onHeap ? Math.min(half, Runtime.getRuntime().maxMemory() / 5) : half;
        }

        /** Repeats admission, because the length of a compressed body says nothing about the memory it needs. */
        void admitOnce(long decoderBytes) {
            if (ownsAdmission && !admitted) {
                admitted = true;
                reservation.close();
                reservation = engine.budget().admit(engine.settings().minReservation(-1) + decoderBytes);
            }
        }

        @Override
        public void reserve(long bytes) {
            admitOnce(bytes);
            if (onHeap) {
                reservation.reserveHeap(bytes - heapBytes);
                heapBytes = bytes;
                return;
            }
            if (nativeBytes != null) {
                nativeBytes.close();
            }
            nativeBytes = bytes == 0 ? null : reservation.allocate(bytes);
        }
    }
}
