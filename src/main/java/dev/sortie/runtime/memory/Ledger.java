package dev.sortie.runtime.memory;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The memory that is charged and guaranteed, in all and to each caller, and the limits on both. Guarded by the budget's lock.
 *
 * <pre>
 * guarantees of large requests    5/8 of the total, and more for a caller below an even share of that
 * with revocable memory           7/8, in even shares for the callers, and within each for its large requests
 * with all else                   the total less the reserve, which only a caller who holds no more than that may use
 * </pre>
 *
 * <p>The gaps keep small requests moving, and leave room for a huge record and for other replicas' work. The reserve has the size
 * of one request, so that a new caller starts at once, whatever the others hold.
 */
final class Ledger {
    private final long total;
    private final long heapTotal = Runtime.getRuntime().maxMemory() / 2;
    private final long reserve;
    private final Map<String, Account> accounts = new HashMap<>();
    private long charged;
    private long heapCharged;
    private long guaranteed;

    Ledger(long total, RequestSize usual) {
        this.total = total;
        this.reserve = usual.minimum() == 0 ? 0 : usual.minimum() + total / 64;
    }

    Account join(String caller) {
        Account account = accounts.computeIfAbsent(caller, Account::new);
        account.users++;
        return account;
    }

    void leave(Account account) {
        if (--account.users == 0) {
            accounts.remove(account.caller);
        }
    }

    long charged() {
        return charged;
    }

    Map<String, Long> chargedByCaller() {
        return accounts.values().stream().collect(Collectors.toMap(each -> each.caller, each -> each.charged));
    }

    void charge(Account account, long bytes, long heapBytes) {
        charged += bytes;
        account.charged += bytes;
        heapCharged += heapBytes;
    }

    void guarantee(Account account, long bytes) {
        guaranteed += bytes;
        account.guaranteed += bytes;
    }

    boolean isLarge(long minimum) {
        return minimum > Math.min(total / 64, 4 << 20);
    }

    boolean isHeapScarce() {
        return heapCharged > heapTotal / 2;
    }

    /** Whether a large request may pass those of other callers that wait. */
    boolean fitsInReserve(Account account, long minimum) {
        return mayUseReserve(account, minimum) && isWithinShare(account, minimum) && charged + minimum <= total;
    }

    /** Whether a large request may be admitted in its turn. */
    boolean mayAdmit(Account account, long minimum) {
        if (guaranteed == 0) {
            return charged + minimum <= total - total / 16;
        }
        return (guaranteed + minimum <= total / 8 * 5 || isWithinShare(account, minimum))
                && charged + minimum <= largeLimit(account)
                && heapCharged <= heapTotal / 4 * 3;
    }

    /** Whether a small request, or work for another replica, may be admitted. */
    boolean mayAdmitOutOfTurn(Account account, long minimum) {
        if (mayUseReserve(account, minimum) || (isLarge(minimum) && guaranteed == 0)) {
            return charged + minimum <= total;
        }
        return charged + minimum <= (isLarge(minimum) ? largeLimit(account) : total - reserveFrom(account));
    }

    /** Whether a request that was idle may have {@code bytes} of its guarantee back. It comes before those that wait. */
    boolean mayRestore(long bytes) {
        return guaranteed + bytes <= total / 4 * 3 && charged + bytes <= revocableLimit();
    }

    /** Whether a reservation may take {@code more} revocable bytes, to reach {@code size}. */
    boolean mayGrowRevocably(Account account, long more, long size) {
        long callers = accounts.values().stream()
                .filter(each -> each.largeReservations > 0 || each.equals(account))
                .count();
        return charged + more <= revocableLimit()
                && size <= revocableLimit() / callers / Math.max(1, account.largeReservations);
    }

    /** Whether a reservation may take memory that it cannot do without. A caller's only one may take all there is. */
    boolean hasRoom(Account account, long more, long moreHeap) {
        long kept = account.openReservations == 1 || mayUseReserve(account, more) ? 0 : reserveFrom(account);
        return (more <= 0 || charged + more <= total - kept)
                && (moreHeap <= 0 || heapCharged + moreHeap <= heapTotal - (kept == 0 ? 0 : heapTotal / 8));
    }

    long revocableLimit() {
        return total - total / 8;
    }

    private long largeLimit(Account account) {
        return total - Math.max(total / 16, reserveFrom(account) + total / 32);
    }

    private boolean isWithinShare(Account account, long minimum) {
        return account.guaranteed + minimum <= total / 8 * 5 / accounts.size();
    }

    private boolean mayUseReserve(Account account, long bytes) {
        return account.charged + bytes <= reserveFrom(account);
    }

    /** A service without callers has nobody to keep a reserve for. */
    private long reserveFrom(Account account) {
        return account.caller.isEmpty() ? 0 : reserve;
    }
}
