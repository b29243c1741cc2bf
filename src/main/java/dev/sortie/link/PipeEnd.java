package dev.sortie.link;

import dev.sortie.memory.Lease;
import dev.sortie.problem.ProblemException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What both ends of a pipe have: a queue of parcels between its user and Jet, and a way to break. Thread-safe. */
public abstract sealed class PipeEnd implements AutoCloseable permits PipeReader, PipeWriter {
    static final byte[] END = {};

    /** How long a wait goes before it looks again whether the pipe is broken. */
    static final long PATIENCE_MILLIS = 20;

    final Node node;
    final Pipe pipe;
    final BlockingQueue<byte[]> parcels = new LinkedBlockingQueue<>();
    private final Lease lease;
    private final AtomicReference<@Nullable ProblemException> failure = new AtomicReference<>();

    /** Whether the last parcel has passed between Jet and the queue. Nothing can break this end after that. */
    volatile boolean ended;

    PipeEnd(Node node, Pipe pipe, Lease lease) {
        this.node = node;
        this.pipe = pipe;
        this.lease = lease;
        lease.holdOnHeap(pipe.memory());
    }

    /** Starts the call that serves the other end. If that fails, so does this end. */
    public <S, T> CompletableFuture<T> servedBy(Peer peer, Class<S> server, Call<S, T> call) {
        return node.start(peer, server, call).whenComplete((_, cause) -> {
            if (cause != null) {
                fail(cause);
            }
        });
    }

    /** Starts the Jet job. The other end must be open. */
    public void connect() {
        Carrier.start(node, pipe, this);
    }

    void fail(Throwable cause) {
        if (!ended) {
            failure.compareAndSet(
                    null, cause.getCause() instanceof ProblemException problem ? problem : Node.lost(cause));
        }
    }

    public boolean isBroken() {
        return failure.get() != null;
    }

    void checkIntact() {
        ProblemException cause = failure.get();
        if (cause != null) {
            throw cause;
        }
    }

    /** Closing an end before the last parcel breaks the pipe. */
    @Override
    public void close() {
        if (node.pipes().remove(this)) {
            fail(new CancellationException());
            lease.holdOnHeap(-pipe.memory());
        }
    }
}
