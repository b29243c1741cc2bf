package dev.sortie.link;

import dev.sortie.memory.Lease;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The end of a pipe that is read, by one thread at a time. */
public final class PipeReader extends PipeEnd {
    private static final int PARCELS_A_GRANT = Pipe.PARCELS / 2;

    private ByteBuffer parcel = ByteBuffer.allocate(0);
    private int taken;
    private boolean drained;

    PipeReader(Node node, Pipe pipe, Lease lease) {
        super(node, pipe, lease);
    }

    /** Waits until there is another byte, or the writer has finished. */
    @SuppressWarnings("FutureReturnValueIgnored") // A grant is lost only with the writer, and then the pipe breaks.
    public boolean hasMore() {
        while (!parcel.hasRemaining() && !drained) {
            checkIntact();
            Optional<byte[]> next =
                    Node.reaching(() -> Optional.ofNullable(parcels.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)));
            if (next.isPresent()) {
                parcel = ByteBuffer.wrap(next.get());
                drained = !parcel.hasRemaining();
                if (++taken % PARCELS_A_GRANT == 0 && !ended) {
                    Peer writer = new Peer(Pipe.find(node, pipe.writer()));
                    servedBy(writer, Pipes.class, new Pipes.Grant(pipe.id(), PARCELS_A_GRANT));
                }
            }
        }
        return !drained;
    }

    /** Fills what remains of the buffer. */
    public void read(ByteBuffer into) {
        while (into.hasRemaining()) {
            into.put(next(into.remaining()));
        }
    }

    public long readLong() {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
        read(bytes);
        return bytes.getLong(0);
    }

    /** At least one more byte, and up to so many. */
    public ByteBuffer next(long most) {
        if (!hasMore()) {
            throw Node.lost(new EOFException());
        }
        ByteBuffer bytes = parcel.slice(parcel.position(), (int) Math.min(most, parcel.remaining()));
        parcel.position(parcel.position() + bytes.remaining());
        return bytes;
    }

    /** Takes a parcel from Jet. The writer's credit keeps the queue short. */
    void deliver(byte[] arrived) {
        ended = arrived.length == 0;
        parcels.add(arrived);
    }
}
