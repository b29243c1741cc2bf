package dev.sortie.runtime.memory;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The memory limit for all requests together. Thread-safe: its monitor also guards the reservations and the pool.
 *
 * <p>The minimum reservations of large requests may take 5/8 of the total, and revocable memory may raise the use to 7/8.
 * The rest keeps small requests moving and leaves room for a huge record. If every request is waiting for memory that the
 * others hold, the youngest fails with {@code BUSY} to break the deadlock.
 */
public final class MemoryBudget {
    /** Memory is revoked only after a request has waited this long, because most holders finish sooner. */
    private static final Duration GRACE = Duration.ofMillis(200);

    private final long total;
    private final long heapTotal;
    private final Duration maxWait;
    final MappingPool pool = new MappingPool();

    private long charged;
    private long heapCharged;
    private long largeMinimums;
    private long lastRevocation = System.nanoTime();
    private final Set<MemoryReservation> largeReservations = new HashSet<>();

    /** When each waiting request began to wait, oldest first. */
    private final List<Long> waiters = new ArrayList<>();

    /** The open reservations, oldest first. */
    private final List<MemoryReservation> reservations = new ArrayList<>();

    /** For each reservation that is blocked from growing, the condition that it waits for. */
    private final Map<MemoryReservation, BooleanSupplier> wants = new HashMap<>();

    /** Large requests are admitted in the order of their arrival. */
    private final Queue<Thread> admissionQueue = new ArrayDeque<>();

    /** Heap buffers count against {@code total}, and are also limited to half of the Java heap. */
    public MemoryBudget(long total, Duration maxWait) {
        this.total = total;
        this.heapTotal = Runtime.getRuntime().maxMemory() / 2;
        this.maxWait = maxWait;
    }

    /** Admits a request once {@code minimum} bytes are free, or throws on a timeout. It holds no memory while it waits. */
    public synchronized MemoryReservation admit(long minimum) {
        if (!isLarge(minimum)) {
            return admitHelper(minimum);
        }
        Thread self = Thread.currentThread();
        admissionQueue.add(self);
        try {
            await(() -> self.equals(admissionQueue.peek())
                    && (largeReservations.isEmpty() || largeMinimums + minimum <= total / 8 * 5)
                    && charged + minimum <= total - total / 16);
        } finally {
            admissionQueue.remove(self);
            notifyAll();
        }
        return open(minimum);
    }

    /**
     * Admits work for a request that another replica has admitted. It skips the admission queue, because queued requests
     * may be waiting for that very request to finish. Afterwards it gets the same fair share as any other.
     */
    public synchronized MemoryReservation admitHelper(long minimum) {
        await(() ->
                charged + minimum <= (isLarge(minimum) && !largeReservations.isEmpty() ? total - total / 16 : total));
        return open(minimum);
    }

    private MemoryReservation open(long minimum) {
        MemoryReservation reservation = new MemoryReservation(this, minimum);
        charge(minimum, 0);
        reservations.add(reservation);
        if (isLarge(minimum)) {
            largeMinimums += minimum;
            largeReservations.add(reservation);
        }
        return reservation;
    }

    public long total() {
        return total;
    }

    public synchronized long used() {
        return charged;
    }

    /** Whether heap buffers take more than half of what they may. */
    public synchronized boolean isHeapScarce() {
        return heapCharged > heapTotal / 2;
    }

    public synchronized int waiting() {
        return waiters.size();
    }

    /** Whether a reservation may take {@code more} revocable bytes, to reach {@code size}, within its fair share. */
    boolean mayGrowRevocably(long more, long size) {
        return charged + more <= revocableLimit()
                && size <= revocableLimit() / Math.max(1, largeReservations.size())
                && !isUnderPressure();
    }

    private long revocableLimit() {
        return total - total / 8;
    }

    /** Whether some request has waited longer than {@link #GRACE}. */
    boolean isUnderPressure() {
        return !waiters.isEmpty() && System.nanoTime() - waiters.getFirst() > GRACE.toNanos();
    }

    boolean hasRoom(long more, long moreHeap) {
        return charged + more <= total && heapCharged + moreHeap <= heapTotal;
    }

    void charge(long more, long moreHeap) {
        charged += more;
        heapCharged += moreHeap;
        if (more < 0 || moreHeap < 0) {
            notifyAll();
        }
    }

    /** Call after a reservation has grown. Trims the pool so that charged plus pooled bytes stay within 7/8. */
    void trimSurplus() {
        pool.trimTo(Math.max(0, revocableLimit() - charged));
    }

    void release(MemoryReservation reservation, long minimum) {
        reservations.remove(reservation);
        notifyAll();
        if (largeReservations.remove(reservation)) {
            largeMinimums -= minimum;
        }
        charge(-minimum, 0);
    }

    /** Waits until {@code room} holds. Throws on a timeout, or if this is the youngest reservation in a deadlock. */
    void awaitRoom(MemoryReservation reservation, BooleanSupplier room) {
        if (room.getAsBoolean()) {
            return;
        }
        wants.put(reservation, room);
        notifyAll();
        try {
            await(() -> room.getAsBoolean() || (reservation.equals(reservations.getLast()) && isDeadlocked()));
        } finally {
            wants.remove(reservation);
        }
        if (!room.getAsBoolean()) {
            throw busy();
        }
    }

    private boolean isDeadlocked() {
        return wants.size() == reservations.size() && wants.values().stream().noneMatch(BooleanSupplier::getAsBoolean);
    }

    private static ProblemException busy() {
        return ErrorCode.BUSY.because("Other sorts hold all the memory. Try again shortly.");
    }

    private void await(BooleanSupplier ready) {
        if (ready.getAsBoolean()) {
            return;
        }
        Long since = System.nanoTime();
        waiters.add(since);
        try {
            while (!ready.getAsBoolean()) {
                long left = maxWait.toNanos() - (System.nanoTime() - since);
                if (left <= 0) {
                    throw busy();
                }
                revokeMemory();
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, GRACE.toNanos()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ProblemException.stopping();
        } finally {
            waiters.remove(since);
        }
    }

    /** Active requests poll {@link MemoryReservation#isRevokeRequested}. This reaches those with a stalled client. */
    private void revokeMemory() {
        if (isUnderPressure() && System.nanoTime() - lastRevocation >= GRACE.toNanos()) {
            lastRevocation = System.nanoTime();
            reservations.forEach(MemoryReservation::revoke);
        }
    }

    private boolean isLarge(long minimum) {
        return minimum > Math.min(total / 64, 4 << 20);
    }
}
