package dev.sortie.io.store;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sequence of file ranges, with many requests under way at once where the source is remote. One connection to S3
 * carries about 90 MB/s and waits some 30 ms for each answer, so large ranges are fetched in pieces, and small files
 * ahead of their turn. The pieces lie in a ring buffer. Not thread-safe.
 */
public final class ReadAhead implements AutoCloseable {
    private static final int MAX_REQUESTS = 32;
    private static final int MAX_PIECE = 8 << 20;

    /** The buffer is cut into at least this many pieces, so that enough requests stay under way while one is consumed. */
    private static final int MIN_PIECES = 12;

    private final List<Range> ranges;
    private final ByteBuffer ring;
    private final int pieceSize;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    /** The pieces that are requested and not yet consumed, oldest first. */
    private final Deque<Piece> pieces = new ArrayDeque<>();

    private int opened;

    /** The next piece to request is in this range, and starts after this many of its bytes. */
    private int nextRange;

    private long requested;

    /** The bytes {@code [from, to)} of a file. */
    public record Range(FileSource source, FileInfo file, long from, long to) {
        long length() {
            return to - from;
        }
    }

    /** Part of the range with the index {@code range}, at {@code [start, end)} of the ring. */
    private record Piece(int range, int start, int end, CompletableFuture<ByteBuffer> bytes) {}

    /** {@code buffer} is in use until {@link #close} returns. It may be empty if no source is remote. */
    public ReadAhead(List<Range> ranges, ByteBuffer buffer) {
        this.ranges = ranges;
        this.ring = buffer;
        this.pieceSize = Math.min(MAX_PIECE, buffer.capacity() / MIN_PIECES);
    }

    /** Opens the next range. The stream of the one before is no longer valid. */
    public InputStream next() {
        int index = opened++;
        Range range = ranges.get(index);
        if (!range.source.isRemote()) {
            return range.source.open(range.file, range.from, range.to);
        }
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) {
                if (length == 0) {
                    return 0;
                }
                ByteBuffer piece = pieceOf(index);
                if (piece == null) {
                    return -1;
                }
                int count = Math.min(length, piece.remaining());
                piece.get(bytes, from, count);
                return count;
            }
        };
    }

    /** The unread bytes of the oldest piece of a range, or null at the range's end. */
    private @Nullable ByteBuffer pieceOf(int range) {
        while (true) {
            requestMore();
            Piece oldest = pieces.peekFirst();
            if (oldest == null || oldest.range > range) {
                return null;
            }
            ByteBuffer bytes = ProblemException.join(oldest.bytes);
            if (oldest.range == range && bytes.hasRemaining()) {
                return bytes;
            }
            pieces.removeFirst();
        }
    }

    private void requestMore() {
        while (nextRange < ranges.size() && pieces.size() < MAX_REQUESTS) {
            Range range = ranges.get(nextRange);
            int length = (int) Math.min(pieceSize, range.length() - requested);
            if (!range.source.isRemote() || length == 0) {
                nextRange++;
                requested = 0;
                continue;
            }
            int start = roomFor(length);
            if (start < 0) {
                return;
            }
            long from = range.from + requested;
            ByteBuffer room = ring.slice(start, length);
            CompletableFuture<ByteBuffer> bytes =
                    CompletableFuture.supplyAsync(() -> fetch(range, from, room), threads);
            pieces.add(new Piece(nextRange, start, start + length, bytes));
            requested += length;
        }
    }

    /** The offset of {@code length} free bytes after the newest piece, wrapping around; -1 if there are none. */
    private int roomFor(int length) {
        if (pieces.isEmpty()) {
            return 0;
        }
        int oldest = pieces.getFirst().start;
        int free = pieces.getLast().end;
        if (free > oldest && length > ring.capacity() - free) {
            free = 0;
        }
        return free > oldest || length <= oldest - free ? free : -1;
    }

    private static ByteBuffer fetch(Range range, long from, ByteBuffer room) {
        byte[] chunk = new byte[Math.min(room.remaining(), 64 << 10)];
        try (InputStream stream = range.source.open(range.file, from, from + room.remaining())) {
            for (int count; (count = stream.read(chunk)) >= 0; ) {
                room.put(chunk, 0, count);
            }
            return room.flip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Interrupts the requests, and waits until none can write to the buffer any more. */
    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
