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

/** A body that has been admitted, as a stream that is decompressed and held to {@code max-input-size}. */
public final class DecodedInput implements AutoCloseable {
    private final Engine engine;
    private final AtomicLong size = new AtomicLong();
    private final InputStream stream;
    private MemoryReservation reservation;
    private @Nullable Decompressor decompressor;

    /** Takes what is to be done to the decompressed bytes, such as converting them to UTF-8. */
    public DecodedInput(Engine engine, Body body, IOUnaryOperator<InputStream> conversion) throws IOException {
        this.engine = engine;
        this.reservation = engine.budget().admit(engine.settings().minReservation(body.length()));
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

    /** The bytes that have been read so far, counted decompressed. */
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

    /** Charges a decoder's memory to the lease. */
    private final class DecoderAccount implements DecoderMemory {
        private final boolean onHeap;
        private boolean admitted;
        private long heapBytes;

        /** A native decoder allocates for itself. This region is never touched, and only pays for that. */
        private @Nullable NativeBuffer nativeBytes;

        DecoderAccount(boolean onHeap) {
            this.onHeap = onHeap;
        }

        /** The rest is for the floor, a merge and a long record. */
        @Override
        public long largestWindow() {
            long half = engine.settings().memory() / 2;
            return onHeap ? Math.min(half, Runtime.getRuntime().maxMemory() / 5) : half;
        }

        /** A compressed body is admitted anew, because its length says nothing of the memory that it needs. */
        void admitOnce(long decoderBytes) {
            if (!admitted) {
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
