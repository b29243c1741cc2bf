package dev.sortie.engine;

import static java.util.Objects.requireNonNull;

import dev.sortie.lane.Sink;
import dev.sortie.memory.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sorted records under a header, or a range of their bytes, ready to be written. */
public final class Result {
    private final byte[] header;
    private final @Nullable Long records;
    private final @Nullable Long length;

    /** The bytes that the producer gives ahead of those that are wanted. */
    private final long surplus;

    private final boolean trimmed;
    private final Spill.Producer producer;

    /** How many records there are, and their bytes. */
    record Extent(long records, long bytes) {}

    private Result(
            byte[] header,
            @Nullable Long records,
            @Nullable Long length,
            long surplus,
            boolean trimmed,
            Spill.Producer producer) {
        this.header = header;
        this.records = records;
        this.length = length;
        this.surplus = surplus;
        this.trimmed = trimmed;
        this.producer = producer;
    }

    /** The extent is null where only a merge would tell it. */
    static Result of(byte[] header, @Nullable Extent extent, Spill.Producer producer) {
        return extent == null
                ? new Result(header, null, null, 0, false, producer)
                : new Result(header, extent.records(), header.length + extent.bytes(), 0, false, producer);
    }

    /** So many bytes in all: the header's, and then the producer's after its surplus. */
    static Result ofBytes(byte[] header, long surplus, long length, Spill.Producer producer) {
        return new Result(header, null, length, surplus, true, producer);
    }

    public Optional<Long> records() {
        return Optional.ofNullable(records);
    }

    public Optional<Long> length() {
        return Optional.ofNullable(length);
    }

    /** Writes it whole, or throws. */
    public void writeTo(WritableByteChannel channel) throws IOException {
        ChannelSink sink = new ChannelSink(channel);
        producer.writeTo(sink);
        sink.writeHeader();
        if (length != null && sink.written != length) {
            throw new IllegalStateException("The result has " + sink.written + " bytes instead of " + length);
        }
    }

    /** Holds the header back until there are records, so that an early failure can still be answered as one. */
    private final class ChannelSink implements Sink {
        private final WritableByteChannel channel;
        private final ByteBuffer pendingHeader = ByteBuffer.wrap(header);
        private long toSkip = surplus;
        private volatile long written;

        ChannelSink(WritableByteChannel channel) {
            this.channel = channel;
        }

        @Override
        public void write(Region region, long from, int count) throws IOException {
            writeHeader();
            int skipped = (int) Math.min(toSkip, count);
            toSkip -= skipped;
            long room = trimmed ? requireNonNull(length) - written : Long.MAX_VALUE;
            writeAll(region.view(from + skipped, (int) Math.min(count - skipped, room)));
        }

        void writeHeader() throws IOException {
            writeAll(pendingHeader);
        }

        private void writeAll(ByteBuffer bytes) throws IOException {
            long total = written + bytes.remaining();
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            written = total;
        }

        @Override
        public boolean takesFrames() {
            return false;
        }

        @Override
        public boolean isFull() {
            return trimmed && written == requireNonNull(length);
        }
    }
}
