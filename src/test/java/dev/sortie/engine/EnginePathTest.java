package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.RecordingDisk.Written;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.record.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine writes no more to disk than it must. */
@Timeout(60)
class EnginePathTest {
    private static final int MEMORY = 256 << 10;
    private static final List<Row> ROWS = Order.PLAIN.rows(Shape.RANDOM, new Random(1), 20_000, 100);
    private static final String INPUT = Row.join(ROWS);
    private static final String SORTED = Row.join(Order.PLAIN.sort(ROWS));

    @TempDir
    static Path root;

    private record Trace(SortStats stats, List<Written> files) {
        List<Written> merges() {
            return files.stream().filter(file -> !file.sources.isEmpty()).toList();
        }
    }

    /** With a fan-in of more than 3 and several threads, the first runs are of half the size, and so are more. */
    private static Trace trace(int memory, int threads, int fanIn) throws IOException {
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(memory, threads, fanIn, 512))) {
            TestEngine.Sorted sorted = testEngine.sort(Order.PLAIN.query(), INPUT);
            TestEngine.assertSame(sorted.text(), SORTED, testEngine.engine.settings());
            Trace trace = new Trace(sorted.stats(), testEngine.disk.written(FileKind.RUN));
            assertThat(trace.files())
                    .hasSize(trace.stats().runs() + trace.merges().size());
            assertThat(testEngine.disk.mostReadAtOnce())
                    .isEqualTo(Math.min(fanIn, trace.stats().runs()));
            return trace;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void spillsNothingWhenTheInputFits(int threads) throws IOException {
        assertThat(trace(4 << 20, threads, 2)).isEqualTo(new Trace(SortStats.NONE, List.of()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void spillsEachByteOnceUpToTheFanIn(int threads) throws IOException {
        SortStats roomy = trace(MEMORY, threads, 100).stats();
        Trace atFanIn = trace(MEMORY, threads, roomy.runs());

        assertThat(roomy.runs()).isGreaterThan(5);
        assertThat(atFanIn.merges()).isEmpty();
        assertThat(atFanIn.stats().mergePasses()).isZero();
        long keys = ROWS.stream().mapToLong(row -> row.text().length()).sum();
        long frames = INPUT.length() + keys + (long) ROWS.size() * Frame.HEADER;
        assertThat(atFanIn.stats().spilledBytes()).isBetween(frames, frames * 4 / 3);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 3", "4, 1", "4, 2"})
    void rewritesOnlyTheSmallestRunsJustAboveTheFanIn(int threads, int excess) throws IOException {
        int fanIn = trace(MEMORY, threads, 2).stats().runs() - excess;
        Trace trace = trace(MEMORY, threads, fanIn);

        assertThat(trace.stats().mergePasses()).isOne();
        assertThat(trace.merges()).singleElement().satisfies(merge -> {
            assertThat(merge.sources).hasSize(trace.stats().runs() - fanIn + 1);
            assertTookTheSmallest(merge);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void fillsEveryMergeButTheFirstFarAboveTheFanIn(int fanIn) throws IOException {
        Trace trace = trace(MEMORY / 2, 2, fanIn);

        assertThat(trace.stats().mergePasses()).isPositive();
        assertThat(trace.merges()).hasSizeGreaterThan(1).allSatisfy(EnginePathTest::assertTookTheSmallest);
        assertThat(trace.merges().stream().skip(1)).allMatch(merge -> merge.sources.size() == fanIn);
    }

    private static void assertTookTheSmallest(Written merge) {
        long largest = merge.sources.stream().mapToLong(file -> file.size).max().orElseThrow();
        assertThat(merge.idle).allMatch(file -> file.size >= largest);
    }

    @Test
    void usesTheDirectoriesEvenly() throws IOException {
        Collection<Long> counts = trace(MEMORY, 2, 4).files().stream()
                .collect(Collectors.groupingBy(file -> file.path.getParent(), Collectors.counting()))
                .values();

        assertThat(counts).hasSize(3);
        assertThat(Collections.max(counts) - Collections.min(counts)).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"RANDOM", "SORTED", "REVERSED", "ALL_EQUAL"})
    void spillsNothingUnderASmallLimit(Shape shape) throws IOException {
        Order order = new Order(Order.By.TEXT, LimitSpec.Keep.ALL, 100);
        List<Row> rows = order.rows(shape, new Random(2), 20_000, 100);
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(MEMORY, 2, 4, 512))) {
            TestEngine.Sorted sorted = testEngine.sort(order.query(), Row.join(rows));
            assertThat(sorted.text()).isEqualTo(Row.join(order.sort(rows)));
            assertThat(sorted.stats()).isEqualTo(SortStats.NONE);
        }
    }

    @Test
    void spoolsTheInputUntilALateKeyHasItsType() throws IOException {
        String without = IntStream.range(0, 20_000)
                .mapToObj(index -> "{\"id\":" + index + ",\"pad\":\"" + "x".repeat(100) + "\"}\n")
                .collect(Collectors.joining());
        String many = "{\"late\":11}\n".repeat(20_000);
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(2 << 20, 2, 8, 4096))) {
            String sorted = testEngine
                    .sort("by=late", without + "{\"late\":10}\n" + many + "{\"late\":9}\n")
                    .text();

            TestEngine.assertSame(sorted, "{\"late\":9}\n{\"late\":10}\n" + many + without, "the result");
            assertThat(testEngine.disk.written(FileKind.SPOOL)).hasSize(1);
            assertThat(testEngine.refusal("by=late", without).detail()).contains("No record has the field");
            assertThat(testEngine.refusal("by=late", without + "{\n").line()).isEqualTo(20_001);
            assertThat(testEngine.disk.written(FileKind.SPOOL)).hasSize(3);
        }
    }
}
