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
 * The memory of all requests together. Thread-safe: its monitor guards its leases and its pool too.
 *
 * <p>The floors of large requests may fill five eighths of it, and loans all but an eighth. What is left keeps small
 * requests moving, and lets a request that meets a huge record get the room for it. If several
 * meet one at once, and come to wait for each other, the youngest is refused so that the others can go on.
 */
public final class MemoryBudget {
    /** A loan is called in only for a request that has waited this long, as most holders finish sooner. */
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

    /** The open leases, oldest first. */
    private final List<MemoryReservation> reservations = new ArrayList<>();

    /** What each lease that cannot grow is waiting for. */
    private final Map<MemoryReservation, BooleanSupplier> wants = new HashMap<>();

    /** Large requests are admitted in the order of their arrival. */
    private final Queue<Thread> admissionQueue = new ArrayDeque<>();

    /** Buffers on the Java heap count against the total, and may also take no more than half of the heap. */
    public MemoryBudget(long total, Duration maxWait) {
        this.total = total;
        this.heapTotal = Runtime.getRuntime().maxMemory() / 2;
        this.maxWait = maxWait;
    }

    /**
     * Admits a request, which waits for its floor while holding nothing.
     *
     * @throws ProblemException if the floor does not become free in time
     */
    public synchronized MemoryReservation admit(long minimum) {
        if (isLarge(minimum)) {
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
        return admitHelper(minimum);
    }

    /**
     * Admits work for a request that another replica has admitted. It does not queue behind this replica's own requests,
     * which may be waiting for that one. Once admitted, it counts as they do, and gets no more than their fair share.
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

    public synchronized int waiting() {
        return waiters.size();
    }

    /** Whether a lease may grow by so much, to this size, without taking from others. */
    boolean mayGrowRevocably(long more, long size) {
        return charged + more <= revocableLimit()
                && size <= revocableLimit() / Math.max(1, largeReservations.size())
                && !isUnderPressure();
    }

    private long revocableLimit() {
        return total - total / 8;
    }

    /** Whether a request has been kept waiting. */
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

    /** To be called when a lease has grown, and its mapping with it. Pages are kept only as far as loans go. */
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

    /** Waits until a lease has the room to grow, unless only its own end can make room for anyone. */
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

    /** A holder that is at work finds out for itself. This reaches those whose clients have stalled. */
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
