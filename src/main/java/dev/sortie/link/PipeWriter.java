package dev.sortie.link;

import dev.sortie.memory.Lease;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The end of a pipe that is written, by one thread at a time. */
public final class PipeWriter extends PipeEnd {
    final Semaphore credit = new Semaphore(Pipe.PARCELS);
    private ByteBuffer parcel = ByteBuffer.allocate(0);

    PipeWriter(Node node, Pipe pipe, Lease lease) {
        super(node, pipe, lease);
    }

    /** Writes all that remains of the bytes, waiting while the reader is behind. */
    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            if (!parcel.hasRemaining()) {
                send();
                parcel = ByteBuffer.allocate(pipe.parcelSize());
            }
            int count = Math.min(bytes.remaining(), parcel.remaining());
            parcel.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
        }
    }

    public void writeLong(long value) {
        write(ByteBuffer.allocate(Long.BYTES).putLong(0, value));
    }

    /** Ends the stream, and waits until Jet has taken all of it. */
    public void finish() {
        if (ended) {
            return;
        }
        send();
        parcels.add(END);
        while (!ended) {
            awaitCredit();
        }
    }

    public boolean isFinished() {
        return ended;
    }

    private void send() {
        if (parcel.position() > 0) {
            do {
                checkIntact();
            } while (!awaitCredit());
            parcels.add(parcel.hasRemaining() ? Arrays.copyOf(parcel.array(), parcel.position()) : parcel.array());
            parcel = ByteBuffer.allocate(0);
        }
    }

    private boolean awaitCredit() {
        checkIntact();
        return Node.reaching(() -> credit.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
    }

    /** The next parcel for Jet, or null if there is none yet. */
    byte @Nullable [] take() {
        checkIntact();
        byte[] next = Node.reaching(() -> Optional.ofNullable(parcels.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)))
                .orElse(null);
        if (next != null && next.length == 0) {
            ended = true;
            credit.release();
        }
        return next;
    }
}
