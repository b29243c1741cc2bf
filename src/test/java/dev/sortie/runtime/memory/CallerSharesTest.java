package dev.sortie.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the budget is shared among callers, and what it takes from idle requests and on a machine that is short. */
@Timeout(30)
class CallerSharesTest {
    private static final int MEGABYTE = 1 << 20;
    private static final int USUAL = 16 * MEGABYTE;
    private static final int IDLE = 8 * MEGABYTE;

    private final AtomicBoolean machineIsShort = new AtomicBoolean();
    private MemoryBudget budget = budget(Duration.ZERO);

    private MemoryBudget budget(Duration maxWait) {
        return new MemoryBudget(256 * MEGABYTE, maxWait, new RequestSize(USUAL, IDLE), machineIsShort::get);
    }

    private static <T> T as(String caller, Supplier<T> step) {
        try (RequestContext _ = RequestContext.forCaller(caller)) {
            return step.get();
        }
    }

    private MemoryReservation admit(String caller) {
        return as(caller, () -> budget.admit(USUAL));
    }

    private static List<MemoryReservation> untilRefused(String caller, Supplier<MemoryReservation> admission) {
        List<MemoryReservation> held = new ArrayList<>();
        assertThatThrownBy(() -> Stream.generate(() -> as(caller, admission)).forEach(held::add))
                .isInstanceOf(ProblemException.class);
        return held;
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 3 * MEGABYTE, USUAL})
    void aNewCallerStartsWhateverAnotherHolds(int size) {
        untilRefused("hog", () -> budget.admit(size));
        untilRefused("hog", () -> budget.admitHelper(size));
        untilRefused("hog", () -> budget.admit(1000 + size / 100));
        assertThat(budget.used()).isGreaterThan(230 * MEGABYTE);
        try (MemoryReservation _ = admit("rival");
                MemoryReservation _ = as("rival", () -> budget.admitHelper(MEGABYTE))) {
            assertThat(budget.usedByCaller()).containsEntry("rival", (long) USUAL + MEGABYTE);
        }
        assertThat(budget.usedByCaller()).containsOnlyKeys("hog");
    }

    @Test
    void aCallerWithOneRequestMayGrowAsFarAsOneWithMany() {
        List<MemoryReservation> many = List.of(admit("many"), admit("many"), admit("many"), admit("many"));
        MemoryReservation one = admit("one");
        assertThat(one.canAfford(112 * MEGABYTE)).isTrue();
        assertThat(one.canAfford(113 * MEGABYTE)).isFalse();
        assertThat(many.getFirst().canAfford(28 * MEGABYTE)).isTrue();
        assertThat(many.getFirst().canAfford(29 * MEGABYTE)).isFalse();
        many.forEach(MemoryReservation::close);
        assertThat(one.canAfford(224 * MEGABYTE)).isTrue();
    }

    @Test
    void freedMemoryGoesToTheCallerWithTheLeast() throws Exception {
        budget = budget(Duration.ofSeconds(20));
        List<MemoryReservation> hogs =
                Stream.generate(() -> admit("hog")).limit(10).toList();
        List<MemoryReservation> rivals =
                Stream.generate(() -> admit("rival")).limit(4).toList();
        // What a request holds is not taken from it when it is idle.
        Stream.concat(hogs.stream(), rivals.stream()).forEach(each -> each.allocate(USUAL));
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            Future<MemoryReservation> earlier = clients.submit(() -> admit("hog"));
            await().until(() -> budget.waiting() == 1);
            Future<MemoryReservation> later = clients.submit(() -> admit("rival"));
            await().until(() -> budget.waiting() == 2);
            hogs.getFirst().close();
            later.get();
            assertThat(earlier).isNotDone();
            hogs.forEach(MemoryReservation::close);
        }
    }

    @Test
    void theWaitingRequestsOfOneCallerRevokeNothingOfACallerWithLess() throws Exception {
        budget = budget(Duration.ofSeconds(20));
        List<MemoryReservation> hogs =
                Stream.generate(() -> admit("hog")).limit(10).toList();
        hogs.forEach(each -> each.allocate(USUAL + 1));
        MemoryReservation rival = admit("rival");
        rival.allocate(2 * USUAL);
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            Future<MemoryReservation> waiting = clients.submit(() -> admit("hog"));
            await().until(hogs.getFirst()::isRevokeRequested);
            assertThat(rival.isRevokeRequested()).isFalse();
            hogs.forEach(MemoryReservation::close);
            waiting.get().close();
        }
    }

    @Test
    void idleRequestsMakeWayAndGetTheirMinimumBack() {
        budget = budget(Duration.ofSeconds(20));
        List<MemoryReservation> idle =
                Stream.generate(() -> admit("")).limit(10).toList();
        admit("").close();
        assertThat(budget.used()).isLessThan(10L * USUAL);
        long before = budget.used();
        idle.getFirst().allocate(IDLE + 1);
        assertThat(budget.used() - before).isEqualTo(USUAL - IDLE);
        idle.forEach(MemoryReservation::close);
        assertThat(budget.used()).isZero();
    }

    @Test
    void onAMachineThatIsShortARequestKeepsToItsMinimum() {
        MemoryReservation reservation = admit("");
        NativeBuffer buffer = reservation.allocate(2 * USUAL);
        reservation.addRevocationHandler(buffer::close);
        budget.relieveMachine();
        assertThat(reservation.canAfford(1)).isTrue();
        machineIsShort.set(true);
        assertThat(reservation.canAfford(1)).isFalse();
        budget.relieveMachine();
        await().until(() -> budget.used() == USUAL);
        assertThat(reservation.canAfford(USUAL)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "8000000, 999999, true",
        "8000000, 1000000, false",
        "64000000, 2000000, true",
        "64000000, 3000000, false"
    })
    void aMachineIsShortByWhatIsAvailableAndNotByWhatIsFree(long total, long available, boolean isShort) {
        List<String> meminfo =
                List.of("MemTotal:    " + total + " kB", "MemFree:   1 kB", "MemAvailable:  " + available + " kB");
        assertThat(MachineMemory.isShort(meminfo)).isEqualTo(isShort);
    }

    @Test
    void aMachineThatGivesNoEstimateIsNotShort() {
        assertThat(MachineMemory.isShort(List.of("MemTotal:  8000000 kB", "MemFree:  1 kB")))
                .isFalse();
    }
}
