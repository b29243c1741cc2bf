package dev.sortie.runtime.memory;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The memory limit for all requests together, which it shares evenly among their {@linkplain RequestContext#caller callers}.
 * The {@link Ledger} has the limits, and this class the waiting. Thread-safe: its monitor also guards the reservations and the pool.
 *
 * <p>Each caller's large requests are admitted in the order of their arrival, and the caller with the least goes first. If every
 * request is waiting for memory that the others hold, the youngest fails with {@code BUSY} to break the deadlock.
 */
public final class MemoryBudget {
    /** Memory is revoked only after a request has waited this long, because most holders finish sooner. */
    private static final Duration GRACE = Duration.ofMillis(200);

    private final long total;
    private final Duration maxWait;
    private final RequestSize usual;
    private final BooleanSupplier machineIsShort;
    final Ledger ledger;
    final MappingPool pool = new MappingPool();
    private long lastRevocation = System.nanoTime() - GRACE.toNanos();
    private final List<Waiter> waiters = new ArrayList<>();

    /** The large requests that have their caller's turn, and seek admission. */
    private final List<Waiter> candidates = new ArrayList<>();

    /** The open reservations, oldest first. */
    private final List<MemoryReservation> reservations = new ArrayList<>();

    /** For each reservation that is blocked from growing, the condition that it waits for. */
    private final Map<MemoryReservation, BooleanSupplier> wants = new HashMap<>();

    private record Waiter(Account account, long since) {
        Waiter(Account account) {
            this(account, System.nanoTime());
        }

        long waited() {
            return System.nanoTime() - since;
        }
    }

    /** Heap buffers count against {@code total}, and are also limited to half of the Java heap. */
    public MemoryBudget(long total, Duration maxWait) {
        this(total, maxWait, RequestSize.UNKNOWN);
    }

    public MemoryBudget(long total, Duration maxWait, RequestSize usual) {
        this(total, maxWait, usual, new MachineMemory());
    }

    MemoryBudget(long total, Duration maxWait, RequestSize usual, BooleanSupplier machineIsShort) {
        this.total = total;
        this.maxWait = maxWait;
        this.usual = usual;
        this.machineIsShort = machineIsShort;
        this.ledger = new Ledger(total, usual);
    }

    /** Admits a request once {@code minimum} bytes are free, or throws on a timeout. It holds no memory while it waits. */
    public MemoryReservation admit(long minimum) {
        if (!ledger.isLarge(minimum)) {
            return admitHelper(minimum);
        }
        Waiter self = new Waiter(join());
        try {
            // Waiting for the turn outside the monitor spares a long queue the wake-up at each release.
            if (!self.account.admissionTurn.tryAcquire(maxWait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw busy();
            }
            return admitInTurn(self, minimum);
        } catch (InterruptedException e) {
            throw interrupted();
        } finally {
            leave(self.account);
        }
    }

    private synchronized MemoryReservation admitInTurn(Waiter self, long minimum) {
        Comparator<Waiter> order = Comparator.comparingLong((Waiter each) -> each.account.guaranteed)
                .thenComparing((a, b) -> Long.signum(a.since - b.since));
        candidates.add(self);
        try {
            await(
                    self,
                    () -> ledger.fitsInReserve(self.account, minimum)
                            || (self.equals(Collections.min(candidates, order))
                                    && ledger.mayAdmit(self.account, minimum)));
            return open(minimum);
        } finally {
            candidates.remove(self);
            self.account.admissionTurn.release();
            notifyAll();
        }
    }

    /**
     * Admits work for a request that another replica has admitted. It skips the admission queue, because queued requests
     * may be waiting for that very request to finish. Afterwards it gets the same fair share as any other.
     */
    public synchronized MemoryReservation admitHelper(long minimum) {
        Account account = join();
        try {
            await(new Waiter(account), () -> ledger.mayAdmitOutOfTurn(account, minimum));
            return open(minimum);
        } finally {
            leave(account);
        }
    }

    private synchronized Account join() {
        return ledger.join(RequestContext.caller());
    }

    private synchronized void leave(Account account) {
        ledger.leave(account);
    }

    private MemoryReservation open(long minimum) {
        MemoryReservation reservation = new MemoryReservation(this, join(), minimum, usual.floorOf(minimum));
        reservations.add(reservation);
        return reservation;
    }

    void release(MemoryReservation reservation, Account account) {
        reservations.remove(reservation);
        leave(account);
        notifyAll();
    }

    public long total() {
        return total;
    }

    public synchronized long used() {
        return ledger.charged();
    }

    /** The bytes of each caller that holds or waits for some. */
    public synchronized Map<String, Long> usedByCaller() {
        return ledger.chargedByCaller();
    }

    /** Whether heap buffers take more than half of what they may. */
    public synchronized boolean isHeapScarce() {
        return ledger.isHeapScarce();
    }

    public synchronized int waiting() {
        return waiters.size()
                + candidates.stream()
                        .mapToInt(each -> each.account.admissionTurn.getQueueLength())
                        .sum();
    }

    /** Gives memory back if the machine is short of it. To be called periodically, as idle requests and pages never ask. */
    public synchronized void relieveMachine() {
        if (machineIsShort.getAsBoolean()) {
            trimSurplus();
            reservations.forEach(MemoryReservation::revoke);
        }
    }

    /**
     * Whether an account should do without revocable memory: because the machine is short, or because a request of its own,
     * or of a caller who holds less, has waited longer than {@link #GRACE}.
     */
    boolean isUnderPressure(Account account) {
        return machineIsShort.getAsBoolean()
                || waiters.stream()
                        .anyMatch(each -> each.account.charged <= account.charged && each.waited() > GRACE.toNanos());
    }

    void charge(Account account, long more, long moreHeap) {
        ledger.charge(account, more, moreHeap);
        if (more < 0 || moreHeap < 0) {
            notifyAll();
        }
    }

    /** Call after a reservation has changed. Trims the pool so that charged plus pooled bytes stay within 7/8. */
    void trimSurplus() {
        pool.trimTo(machineIsShort.getAsBoolean() ? 0 : Math.max(0, ledger.revocableLimit() - ledger.charged()));
    }

    /** Waits until {@code room} holds. Throws on a timeout, or if this is the youngest reservation in a deadlock. */
    void awaitRoom(MemoryReservation reservation, Account account, BooleanSupplier room) {
        if (room.getAsBoolean()) {
            return;
        }
        wants.put(reservation, room);
        notifyAll();
        try {
            await(
                    new Waiter(account),
                    () -> room.getAsBoolean() || (reservation.equals(reservations.getLast()) && isDeadlocked()));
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

    private static ProblemException interrupted() {
        Thread.currentThread().interrupt();
        return ProblemException.stopping();
    }

    private void await(Waiter self, BooleanSupplier ready) {
        if (ready.getAsBoolean()) {
            return;
        }
        waiters.add(self);
        try {
            for (reclaimMemory(); !ready.getAsBoolean(); reclaimMemory()) {
                long left = maxWait.toNanos() - self.waited();
                if (left <= 0) {
                    throw busy();
                }
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, GRACE.toNanos()));
            }
        } catch (InterruptedException e) {
            throw interrupted();
        } finally {
            waiters.remove(self);
        }
    }

    /** Active requests poll {@link MemoryReservation#isRevokeRequested}. This reaches those with a stalled client. */
    private void reclaimMemory() {
        if (System.nanoTime() - lastRevocation >= GRACE.toNanos()) {
            lastRevocation = System.nanoTime();
            reservations.forEach(MemoryReservation::shrinkIfIdle);
            reservations.forEach(MemoryReservation::revoke);
        }
    }
}
