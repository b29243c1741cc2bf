package dev.sortie.link;

import com.hazelcast.cluster.Member;
import java.io.Serializable;
import java.util.UUID;

/**
 * The name and route of a stream of bytes from one replica to another, which a Jet light job carries in parcels.
 *
 * <p>The replica that wants it opens its own end and sends this in a call. The replica that serves the call opens the
 * other end and connects the two. An empty parcel ends the stream, so one that is cut short is always an error.
 *
 * <p>Jet's window grows without a cap. So the writer may be only {@link #PARCELS} ahead of the reader, which grants more.
 *
 * @param parcelSize the most bytes in a parcel
 */
public record Pipe(UUID id, UUID writer, UUID reader, int parcelSize) implements Serializable {
    static final int PARCELS = 16;

    /** Jet is no quicker with larger parcels, and the collector treats much larger arrays specially. */
    private static final int LARGEST_PARCEL = 256 << 10;

    private static final int SMALLEST_PARCEL = 1 << 10;

    /** A pipe that takes about so much memory at each end. */
    public static Pipe between(Peer writer, Peer reader, long memory) {
        return new Pipe(
                UUID.randomUUID(),
                writer.member().getUuid(),
                reader.member().getUuid(),
                Math.clamp(memory / PARCELS, SMALLEST_PARCEL, LARGEST_PARCEL));
    }

    /** The most that is in flight, which may all be at either end. */
    public long memory() {
        return (long) (PARCELS + 1) * parcelSize;
    }

    static Member find(Node node, UUID member) {
        return node.peers().stream()
                .map(Peer::member)
                .filter(each -> each.getUuid().equals(member))
                .findFirst()
                .orElseThrow(() -> Node.lost(new IllegalStateException("An end of a pipe has left")));
    }
}
