package dev.sortie.runtime.memory;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's share of the budget: a guaranteed minimum, plus revocable memory beyond it. Thread-safe.
 *
 * <p>Closing it frees all its buffers, so no thread may still be using one.
 */
public final class MemoryReservation implements AutoCloseable {
    private final MemoryBudget budget;
    private final long minimum;
    private final @Nullable MemoryReservation parent;
    private final LongConsumer makeRoom;
    private final Set<NativeBuffer> buffers = new HashSet<>();
    private long held;
    private long heldOnHeap;
    private long peak;
    private boolean closed;
    private @Nullable Runnable revocationHandler;
    private boolean revoking;

    MemoryReservation(MemoryBudget budget, long minimum) {
        this(budget, minimum, null, _ -> {});
    }

    private MemoryReservation(
            MemoryBudget budget, long minimum, @Nullable MemoryReservation parent, LongConsumer makeRoom) {
        this.budget = budget;
        this.minimum = minimum;
        this.parent = parent;
        this.makeRoom = makeRoom;
    }

    /**
     * A reservation whose memory is charged to this one, and that can be closed by itself.
     *
     * @param beforeGrowth is told how many bytes are about to be taken, so that it can spill first
     */
    public MemoryReservation child(LongConsumer beforeGrowth) {
        return new MemoryReservation(budget, 0, this, beforeGrowth);
    }

    /** A child that holds about half of what this request can still afford, without using it. */
    public MemoryReservation setAsideHalf() {
        synchronized (budget) {
            long bytes = budget.total() / 2;
            while (bytes > 0 && !canAfford(bytes + bytes / 2)) {
                bytes = bytes * 3 / 4;
            }
            MemoryReservation child = child(_ -> {});
            child.charge(bytes, 0);
            return child;
        }
    }

    /** An empty buffer that can grow in place to {@code capacity}. */
    public NativeBuffer growable(long capacity) {
        synchronized (budget) {
            NativeBuffer buffer = new NativeBuffer(this, budget.pool.take(capacity), capacity);
            buffers.add(buffer);
            return buffer;
        }
    }

    /** A buffer of {@code size} bytes. Waits for the memory if necessary. */
    public NativeBuffer allocate(long size) {
        makeRoom.accept(size);
        NativeBuffer buffer = growable(size);
        buffer.resize(size);
        return buffer;
    }

    /** Accounts for arrays on the Java heap, waiting if necessary. A negative amount releases them. */
    public void reserveHeap(long bytes) {
        if (bytes > 0) {
            makeRoom.accept(bytes);
        }
        synchronized (budget) {
            charge(bytes, bytes);
            budget.trimSurplus();
        }
    }

    /** Whether {@code bytes} more are available without waiting and within this request's fair share. */
    public boolean canAfford(long bytes) {
        if (parent != null) {
            return parent.canAfford(bytes);
        }
        synchronized (budget) {
            return costOf(bytes) <= 0 || budget.mayGrowRevocably(costOf(bytes), held + bytes);
        }
    }

    /** The most that it has held at once. */
    public long peak() {
        synchronized (budget) {
            return peak;
        }
    }

    /** Whether this reservation holds revocable memory while another request is waiting. If so, release it. */
    public boolean isRevokeRequested() {
        synchronized (budget) {
            return held > minimum && budget.isUnderPressure();
        }
    }

    /**
     * Sets the action that frees revocable memory while the request's own threads are blocked, or null for none. It runs
     * on a separate thread, never concurrently with itself, and may still start just after it has been unset.
     */
    public void setRevocationHandler(@Nullable Runnable action) {
        synchronized (budget) {
            revocationHandler = action;
        }
    }

    /** Starts the revocation handler without waiting for it, since it takes the request's locks and writes to disk. */
    void revoke() {
        Runnable action = revocationHandler;
        if (action != null && held > minimum && !revoking) {
            Thread.ofPlatform().name("sortie-revoker").daemon().start(() -> runHandler(action));
            revoking = true;
        }
    }

    private void runHandler(Runnable action) {
        try {
            action.run();
        } finally {
            synchronized (budget) {
                revoking = false;
            }
        }
    }

    boolean tryResize(MemoryMapping mapping, long size) {
        synchronized (budget) {
            boolean affordable = canAfford(size - mapping.used);
            if (affordable) {
                resize(mapping, size);
            }
            return affordable;
        }
    }

    void resize(MemoryMapping mapping, long size) {
        synchronized (budget) {
            charge(size - mapping.used, 0);
            budget.pool.resize(mapping, size);
            budget.trimSurplus();
        }
    }

    void free(NativeBuffer buffer, MemoryMapping mapping) {
        synchronized (budget) {
            if (buffers.remove(buffer)) {
                resize(mapping, 0);
                budget.pool.giveBack(mapping);
            }
        }
    }

    private void charge(long bytes, long heapBytes) {
        if (parent != null) {
            parent.charge(bytes, heapBytes);
        } else {
            budget.awaitRoom(this, () -> budget.hasRoom(costOf(bytes), heapBytes));
            budget.charge(costOf(bytes), heapBytes);
        }
        held += bytes;
        peak = Math.max(peak, held);
        heldOnHeap += heapBytes;
    }

    /** The extra charge to the budget for holding {@code more} bytes. The minimum was charged at admission. */
    private long costOf(long more) {
        return Math.max(minimum, held + more) - Math.max(minimum, held);
    }

    @Override
    public void close() {
        synchronized (budget) {
            if (!closed) {
                closed = true;
                List.copyOf(buffers).forEach(NativeBuffer::close);
                charge(parent == null ? -heldOnHeap : -held, -heldOnHeap);
                budget.release(this, minimum);
            }
        }
    }
}
