package dev.sortie.runtime.memory;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request's share of the budget: a floor that is its own, and whatever it holds beyond that. Thread-safe.
 *
 * <p>Closing it frees all its regions, so no thread may still be using one.
 */
public final class MemoryReservation implements AutoCloseable {
    private final MemoryBudget budget;
    private final long minimum;
    private final Set<NativeBuffer> buffers = new HashSet<>();
    private long held;
    private long heldOnHeap;
    private boolean closed;
    private @Nullable Runnable revocationHandler;
    private boolean revoking;

    MemoryReservation(MemoryBudget budget, long minimum) {
        this.budget = budget;
        this.minimum = minimum;
    }

    /** An empty region that can grow to the capacity. */
    public NativeBuffer growable(long capacity) {
        synchronized (budget) {
            NativeBuffer buffer = new NativeBuffer(this, budget.pool.take(capacity), capacity);
            buffers.add(buffer);
            return buffer;
        }
    }

    /** A region of this size, waited for if need be. */
    public NativeBuffer allocate(long size) {
        NativeBuffer buffer = growable(size);
        buffer.resize(size);
        return buffer;
    }

    /** Pays for arrays on the Java heap, waiting if need be. A negative amount gives them back. */
    public void reserveHeap(long bytes) {
        synchronized (budget) {
            charge(bytes, bytes);
            budget.trimSurplus();
        }
    }

    /** Whether so many more bytes can be had now, without waiting and without taking from others. */
    public boolean canAfford(long bytes) {
        synchronized (budget) {
            return costOf(bytes) <= 0 || budget.mayGrowRevocably(costOf(bytes), held + bytes);
        }
    }

    /** Whether another request is waiting for memory that this one has on loan. */
    public boolean isRevokeRequested() {
        synchronized (budget) {
            return held > minimum && budget.isUnderPressure();
        }
    }

    /**
     * Says how the loan is given back while the holder's own threads may be blocked, or with null that it cannot be. The
     * action is run on a thread of its own, one at a time, and may still start just after it has been withdrawn.
     */
    public void setRevocationHandler(@Nullable Runnable action) {
        synchronized (budget) {
            revocationHandler = action;
        }
    }

    /** Starts the repayment, and does not wait for it: it takes the holder's locks and writes to disk. */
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
        budget.awaitRoom(this, () -> budget.hasRoom(costOf(bytes), heapBytes));
        budget.charge(costOf(bytes), heapBytes);
        held += bytes;
        heldOnHeap += heapBytes;
    }

    /** What the budget is charged for holding so much more: nothing, within the floor. */
    private long costOf(long more) {
        return Math.max(minimum, held + more) - Math.max(minimum, held);
    }

    @Override
    public void close() {
        synchronized (budget) {
            if (!closed) {
                closed = true;
                List.copyOf(buffers).forEach(NativeBuffer::close);
                reserveHeap(-heldOnHeap);
                budget.release(this, minimum);
            }
        }
    }
}
