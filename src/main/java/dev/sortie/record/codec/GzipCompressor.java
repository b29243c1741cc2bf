package dev.sortie.record.codec;

import dev.sortie.io.ByteSink;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Writes one gzip member (RFC 1952) on several threads. Each thread deflates its piece independently and flushes to a byte
 * boundary, so the concatenated pieces form one valid deflate stream.
 */
final class GzipCompressor implements Compressor {
    /** The gzip header: deflate, no file name, no timestamp, unknown operating system. */
    private static final byte[] HEADER = HexFormat.of().parseHex("1f8b08000000000004ff");

    private static final byte[] EMPTY_LAST_BLOCK = {3, 0};

    /** Deflate looks back only 32 KB, so compressing pieces of this size independently loses little. */
    private static final int PIECE = 512 << 10;

    /** The piece size when memory is scarce, and the least work that is worth another thread. */
    private static final int SMALL_PIECE = 64 << 10;

    /** The native memory that zlib allocates per deflater. */
    private static final int DEFLATER_MEMORY = 300 << 10;

    private final ByteSink target;
    private final NativeBuffer buffer;
    private final int pieceSize;
    private final List<Deflater> deflaters;
    private final CRC32 checksum = new CRC32();
    private boolean headerSent;
    private long length;

    GzipCompressor(ByteSink target, MemoryReservation reservation, int threads) {
        boolean ample = reservation.canAfford((long) threads * (bound(PIECE) + DEFLATER_MEMORY));
        int count = ample ? threads : 1;
        this.target = target;
        this.pieceSize = ample ? PIECE : SMALL_PIECE;
        this.buffer = reservation.allocate((long) count * (bound(pieceSize) + DEFLATER_MEMORY));
        this.deflaters = Stream.generate(() -> new Deflater(Deflater.BEST_SPEED, true))
                .limit(count)
                .toList();
    }

    /** An upper bound on the deflated size of {@code bytes}. The true worst case is a little over 9/8 of the input. */
    private static int bound(int bytes) {
        return bytes + bytes / 4;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        int count = bytes.remaining();
        int pieces = Math.ceilDiv(count, pieceSize * deflaters.size()) * deflaters.size();
        int share = Math.max(SMALL_PIECE, Math.ceilDiv(count, Math.max(1, pieces)));
        AtomicInteger workers = new AtomicInteger();
        OrderedPipeline.run(
                Math.min(deflaters.size(), Math.ceilDiv(count, share)),
                ticket -> newWorker(bytes, share, workers.getAndIncrement(), ticket));
        length += count;
    }

    private OrderedPipeline.Worker newWorker(ByteBuffer bytes, int share, int index, OrderedPipeline.Ticket ticket) {
        Deflater deflater = deflaters.get(index);
        ByteBuffer deflated = buffer.view((long) index * bound(pieceSize), bound(pieceSize));
        return new OrderedPipeline.Worker() {
            @Override
            public boolean claim() {
                ByteBuffer piece = bytes.slice(bytes.position(), Math.min(share, bytes.remaining()));
                bytes.position(bytes.position() + piece.remaining());
                checksum.update(piece.duplicate());
                deflater.reset();
                deflater.setInput(piece);
                return piece.hasRemaining();
            }

            @Override
            public void work() throws IOException {
                deflater.deflate(deflated.clear(), Deflater.SYNC_FLUSH);
                if (!deflated.hasRemaining()) {
                    throw new IllegalStateException("A deflated piece has outgrown its bound");
                }
                ticket.await();
                send(deflated.flip());
            }
        };
    }

    @Override
    public void finish() throws IOException {
        send(ByteBuffer.allocate(EMPTY_LAST_BLOCK.length + 2 * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(EMPTY_LAST_BLOCK)
                .putInt((int) checksum.getValue())
                .putInt((int) length)
                .flip());
    }

    private void send(ByteBuffer bytes) throws IOException {
        if (!headerSent) {
            headerSent = true;
            target.write(ByteBuffer.wrap(HEADER));
        }
        target.write(bytes);
    }

    @Override
    public void close() {
        deflaters.forEach(Deflater::end);
        buffer.close();
    }
}
