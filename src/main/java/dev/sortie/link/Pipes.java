package dev.sortie.link;

import dev.sortie.memory.Lease;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The ends of pipes that are open on this replica, where Jet's processors find them. Thread-safe. */
public final class Pipes {
    private final Node node;
    private final Map<UUID, PipeEnd> ends = new ConcurrentHashMap<>();

    /** The Jet jobs that this member takes part in, at an end or not. */
    final AtomicInteger jobs = new AtomicInteger();

    /** Lets a writer send so many more parcels. */
    record Grant(UUID pipe, int parcels) implements Call<Pipes, Boolean> {
        @Override
        public Boolean serve(Pipes pipes) {
            if (pipes.find(pipe) instanceof PipeWriter writer) {
                writer.credit.release(parcels);
            }
            return true;
        }
    }

    Pipes(Node node) {
        this.node = node;
    }

    /** Opens an end, whose memory the lease pays for. */
    public PipeWriter writer(Pipe pipe, Lease lease) {
        return add(new PipeWriter(node, pipe, lease));
    }

    /** Opens an end, whose memory the lease pays for. */
    public PipeReader reader(Pipe pipe, Lease lease) {
        return add(new PipeReader(node, pipe, lease));
    }

    public boolean isCarrying() {
        return jobs.get() > 0;
    }

    private <E extends PipeEnd> E add(E end) {
        ends.put(end.pipe.id(), end);
        return end;
    }

    @Nullable
    PipeEnd find(UUID pipe) {
        return ends.get(pipe);
    }

    boolean remove(PipeEnd end) {
        return ends.remove(end.pipe.id(), end);
    }
}
