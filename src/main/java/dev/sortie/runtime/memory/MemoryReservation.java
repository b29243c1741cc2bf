package dev.sortie.runtime.memory;

import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's share of the budget: a guaranteed minimum, plus revocable memory beyond it. Thread-safe.
 *
 * <p>While others wait, an idle request, such as a slow upload, is guaranteed only what it holds or needs to go on. It gets the
 * rest of its minimum back when it grows, if there is room.
 *
 * <p>Closing it frees all its buffers, so no thread may still be using one.
 */
public final class MemoryReservation implements AutoCloseable {
    /** Far longer than a busy machine keeps a request from its next block. */
    private static final Duration IDLE_AFTER = Duration.ofSeconds(1);

    private final MemoryBudget budget;
    private final Account account;
    private final long minimum;
    private final long floor;
    private final @Nullable MemoryReservation parent;
    private final LongConsumer makeRoom;
    private final Set<NativeBuffer> buffers = new HashSet<>();
    private final Set<Runnable> revocationHandlers = new LinkedHashSet<>();

    /** Between {@code floor} and {@code minimum}. The budget is charged the greater of this and {@code held}. */
    private long guarantee;

    private long lastCharge = System.nanoTime();
    private long held;
    private long heldOnHeap;
    private long peak;
    private boolean closed;

    private boolean revoking;

    MemoryReservation(MemoryBudget budget, Account account, long minimum, long floor) {
        this.budget = budget;
        this.account = account;
        this.minimum = minimum;
        this.floor = floor;
        this.parent = null;
        this.makeRoom = _ -> {};
        count(1);
        setGuarantee(minimum);
    }

    private MemoryReservation(MemoryReservation parent, LongConsumer makeRoom) {
        this.budget = parent.budget;
        this.account = parent.account;
        this.minimum = 0;
        this.floor = 0;
        this.parent = parent;
        this.makeRoom = makeRoom;
    }

    /**
     * A reservation whose memory is charged to this one, and that can be closed by itself.
     *
     * @param beforeGrowth is told how many bytes are about to be taken, so that it can spill first
     */
    public MemoryReservation child(LongConsumer beforeGrowth) {
        return new MemoryReservation(this, beforeGrowth);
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
            restoreGuarantee(bytes);
            return costOf(bytes) <= 0
                    || (budget.ledger.mayGrowRevocably(account, costOf(bytes), held + bytes)
                            && !budget.isUnderPressure(account));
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
            return held > minimum && budget.isUnderPressure(account);
        }
    }

    /**
     * Adds an action that frees revocable memory while the request's own threads are blocked. It runs on a separate thread,
     * never concurrently with itself, and may still start just after it has been removed.
     */
    public void addRevocationHandler(Runnable action) {
        synchronized (budget) {
            root().revocationHandlers.add(action);
        }
    }

    public void removeRevocationHandler(Runnable action) {
        synchronized (budget) {
            root().revocationHandlers.remove(action);
        }
    }

    private MemoryReservation root() {
        return parent == null ? this : parent.root();
    }

    /** Starts the revocation handlers without waiting for them, since they take the request's locks and write to disk. */
    void revoke() {
        if (!revocationHandlers.isEmpty() && !revoking && isRevokeRequested()) {
            List<Runnable> actions = List.copyOf(revocationHandlers);
            Thread.ofPlatform().name("sortie-revoker").daemon().start(() -> runHandlers(actions));
            revoking = true;
        }
    }

    private void runHandlers(List<Runnable> actions) {
        try (RequestContext _ = RequestContext.forCaller(account.caller)) {
            actions.forEach(Runnable::run);
        } finally {
            synchronized (budget) {
                revoking = false;
            }
        }
    }

    void shrinkIfIdle() {
        if (System.nanoTime() - lastCharge > IDLE_AFTER.toNanos()) {
            setGuarantee(Math.clamp(held, floor, guarantee));
        }
    }

    private void restoreGuarantee(long growth) {
        if (guarantee < minimum && costOf(growth) > 0 && budget.ledger.mayRestore(minimum - guarantee)) {
            setGuarantee(minimum);
        }
    }

    private void setGuarantee(long bytes) {
        budget.charge(account, Math.max(bytes, held) - Math.max(guarantee, held), 0);
        budget.ledger.guarantee(account, budget.ledger.isLarge(minimum) ? bytes - guarantee : 0);
        guarantee = bytes;
    }

    private void count(int reservations) {
        account.openReservations += reservations;
        account.largeReservations += budget.ledger.isLarge(minimum) ? reservations : 0;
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
        if (closed) {
            // A child has outlived this reservation, which has released the child's memory with its own.
            return;
        }
        if (parent != null) {
            parent.charge(bytes, heapBytes);
        } else {
            restoreGuarantee(bytes);
            budget.awaitRoom(this, account, () -> budget.ledger.hasRoom(account, costOf(bytes), heapBytes));
            budget.charge(account, costOf(bytes), heapBytes);
            lastCharge = System.nanoTime();
        }
        held += bytes;
        peak = Math.max(peak, held);
        heldOnHeap += heapBytes;
    }

    /** The extra charge to the budget for holding {@code more} bytes. The guarantee is charged already. */
    private long costOf(long more) {
        return Math.max(guarantee, held + more) - Math.max(guarantee, held);
    }

    @Override
    public void close() {
        synchronized (budget) {
            if (!closed) {
                List.copyOf(buffers).forEach(NativeBuffer::close);
                charge(-held, -heldOnHeap);
                closed = true;
                if (parent == null) {
                    setGuarantee(0);
                    count(-1);
                    budget.release(this, account);
                }
            }
        }
    }
}
