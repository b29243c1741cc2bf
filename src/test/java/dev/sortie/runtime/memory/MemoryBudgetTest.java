package dev.sortie.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Admission, fair shares of revocable memory, and deadlocks between requests. */
@Timeout(30)
class MemoryBudgetTest {
    private static final int MEGABYTE = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget(16 * MEGABYTE, Duration.ofSeconds(20));

    @Test
    void chargesTheMinimumAndWhatIsHeldBeyondIt() {
        try (MemoryReservation reservation = budget.admit(2 * MEGABYTE)) {
            NativeBuffer region = reservation.allocate(MEGABYTE);
            assertThat(budget.used()).isEqualTo(2 * MEGABYTE);
            reservation.reserveHeap(3 * MEGABYTE);
            assertThat(budget.used()).isEqualTo(4 * MEGABYTE);
            region.close();
            region.close();
            assertThat(budget.used()).isEqualTo(3 * MEGABYTE);
            reservation.allocate(MEGABYTE);
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void workForOtherReplicasCountsInAdmissionAndInFairShares() {
        MemoryBudget impatient = new MemoryBudget(16 * MEGABYTE, Duration.ZERO);
        try (MemoryReservation _ = impatient.admitHelper(9 * MEGABYTE)) {
            assertThatThrownBy(() -> impatient.admit(2 * MEGABYTE)).isInstanceOf(ProblemException.class);
        }
        try (MemoryReservation helper = impatient.admitHelper(MEGABYTE);
                MemoryReservation own = impatient.admit(MEGABYTE)) {
            assertThat(helper.canAfford(6 * MEGABYTE)).isTrue();
            assertThat(helper.canAfford(8 * MEGABYTE)).isFalse();
            assertThat(own.canAfford(8 * MEGABYTE)).isFalse();
        }
    }

    @Test
    void limitsEachLargeRequestToItsFairShare() {
        try (MemoryReservation first = budget.admit(MEGABYTE)) {
            assertThat(first.canAfford(12 * MEGABYTE)).isTrue();
            assertThat(first.canAfford(16 * MEGABYTE)).isFalse();
            try (MemoryReservation second = budget.admit(MEGABYTE)) {
                NativeBuffer region = second.growable(16 * MEGABYTE);
                assertThat(region.tryResize(9 * MEGABYTE)).isFalse();
                assertThat(region.tryResize(6 * MEGABYTE)).isTrue();
            }
        }
    }

    @Test
    void admitsASmallRequestPastALargeOneThatWaits() throws Exception {
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            Future<MemoryReservation> waiting;
            try (MemoryReservation _ = budget.admit(8 * MEGABYTE)) {
                waiting = clients.submit(() -> budget.admit(8 * MEGABYTE));
                await().until(() -> budget.waiting() == 1);
                budget.admit(1000).close();
                assertThat(waiting).isNotDone();
            }
            waiting.get().close();
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void refusesTheYoungestOfRequestsThatWaitForEachOther() throws Exception {
        MemoryBudget patient = new MemoryBudget(16 * MEGABYTE, Duration.ofMinutes(2));
        try (MemoryReservation older = patient.admit(5 * MEGABYTE);
                ExecutorService clients = Executors.newCachedThreadPool()) {
            Future<NativeBuffer> growth;
            try (MemoryReservation younger = patient.admit(5 * MEGABYTE)) {
                growth = clients.submit(() -> older.allocate(12 * MEGABYTE));
                assertThat(catchThrowableOfType(ProblemException.class, () -> younger.allocate(12 * MEGABYTE))
                                .kind())
                        .isEqualTo(ErrorKind.BUSY);
            }
            assertThat(growth.get().size()).isEqualTo(12 * MEGABYTE);
        }
    }

    @Test
    void answersBusyAfterTheMaxWait() {
        MemoryBudget impatient = new MemoryBudget(MEGABYTE, Duration.ofMillis(10));
        try (MemoryReservation _ = impatient.admit(MEGABYTE / 2)) {
            assertThat(catchThrowableOfType(ProblemException.class, () -> impatient.admit(MEGABYTE / 2))
                            .kind())
                    .isEqualTo(ErrorKind.BUSY);
        }
        assertThat(impatient.waiting()).isZero();
        assertThat(impatient.used()).isZero();
    }

    @Test
    void aBufferKeepsItsContentAsItGrowsAndChecksItsBounds() {
        try (MemoryReservation reservation = budget.admit(MEGABYTE)) {
            NativeBuffer region = reservation.growable(8 * MEGABYTE);
            region.resize(8);
            region.putLong(0, 42);
            assertThatThrownBy(() -> region.getLong(100)).isInstanceOf(IndexOutOfBoundsException.class);
            region.resize(8 * MEGABYTE);
            region.put(8 * MEGABYTE - 8, region, 0, 8);
            assertThat(region.getLong(8 * MEGABYTE - 8)).isEqualTo(42);
            region.close();
            assertThatThrownBy(() -> region.getLong(0)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }
}
