package dev.sortie.engine;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.engine.sort.SortBuffer;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.memory.NativeBuffer;
import dev.sortie.runtime.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SortBufferTest {
    private static final int MEGABYTE = 1 << 20;
    private static final MethodHandle MINCORE = Libc.function("mincore", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS);

    @Test
    void theSpaceForSortEntriesIsResidentBeforeTheSort() {
        assumeTrue(Libc.LINUX);
        MemoryBudget budget = new MemoryBudget(128 * MEGABYTE, Duration.ZERO);
        try (MemoryReservation reservation = budget.admit(100 * MEGABYTE)) {
            NativeBuffer frames = reservation.allocate(2 * MEGABYTE);
            NativeBuffer region = reservation.growable(96 * MEGABYTE);
            SortBuffer buffer = new SortBuffer(region);
            for (int run = 0; run < 2; run++) {
                for (int block = 0; block < 16; block++) {
                    assertThat(buffer.tryAppend(frames, 2 * MEGABYTE, 2 * MEGABYTE / 32))
                            .isTrue();
                    buffer.prepareRoom();
                }
                assertThat(isResident(region, 60 * MEGABYTE))
                        .as("in run " + run)
                        .isTrue();
                buffer.clear();
                // A request for all the memory takes the unused pages away.
                reservation.allocate(120 * MEGABYTE).close();
            }
        }
    }

    private static boolean isResident(NativeBuffer region, long offset) {
        MemorySegment page = MemorySegment.ofBuffer(region.view(offset, 1));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(1);
            assertThat(Libc.call(() -> (int) MINCORE.invokeExact(page, 1L, answer)))
                    .isZero();
            return (answer.get(JAVA_BYTE, 0) & 1) == 1;
        }
    }
}
