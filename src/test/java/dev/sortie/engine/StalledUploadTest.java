package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.runtime.memory.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The memory that a sort holds while its client sends nothing. */
@Timeout(60)
class StalledUploadTest {
    private static final int MEMORY = 16 << 20;

    /** Once encoded, far more than the minimum reservation, but within the limit on revocable memory. */
    private static final String INPUT = "b\n".repeat(100_000) + ("c".repeat(99) + "\n").repeat(20_000);

    @AutoClose
    private TestEngine testEngine;

    private MemoryBudget budget;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        testEngine = new TestEngine(root, TestEngine.settings(MEMORY, 2, 16, 4096));
        budget = testEngine.engine.budget();
    }

    @Test
    void itsMemoryIsRevokedForAnotherRequest() throws IOException {
        TestEngine.Sorted sorted = testEngine.sort("format=text", stalling(INPUT, this::admitRival, "a\n"));
        TestEngine.assertSame(sorted.text(), "a\n" + INPUT, "the result");
        assertThat(sorted.stats().runs()).isGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\n"})
    void aFailedSpillOnRevocationFailsTheStalledSort(String rest) {
        Runnable stall = () -> {
            testEngine.disk.failAfter(0);
            admitRival();
            testEngine.disk.failAfter(Integer.MAX_VALUE);
        };
        assertThatThrownBy(() -> testEngine.sort("format=text", stalling(INPUT, stall, rest)))
                .hasRootCauseMessage("A fault made by the test");
    }

    @Test
    void theTopNHeapIsReserved() throws IOException {
        String input = ("c".repeat(999) + "\n").repeat(2000);
        long[] used = new long[2];
        testEngine.engine.sort(
                TestEngine.request("limit=60000"), TestEngine.body(input), (_, _, _) -> used[0] = budget.used());
        testEngine.engine.sort(
                TestEngine.request("format=text"), TestEngine.body(input), (_, _, _) -> used[1] = budget.used());
        assertThat(used[0] - used[1]).isEqualTo(60_000 * Long.BYTES);
    }

    /** Returns once another request has obtained all memory except twice the sort's minimum reservation. */
    private void admitRival() {
        long wanted = MEMORY - 2 * testEngine.engine.settings().minReservation(-1);
        assertThat(budget.used()).isGreaterThan(MEMORY - wanted);
        budget.admitHelper(wanted).close();
    }

    private static Body stalling(String before, Runnable stall, String after) {
        InputStream pause = new InputStream() {
            @Override
            public int read() {
                stall.run();
                return -1;
            }
        };
        List<InputStream> pieces = List.of(TestEngine.body(before).stream(), pause, TestEngine.body(after).stream());
        return new Body(new SequenceInputStream(Collections.enumeration(pieces)), -1, "");
    }
}
