package dev.sortie.engine;

import static dev.sortie.engine.Seeds.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.engine.storage.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine gives what a naive stable sort gives, whatever its settings. */
@Timeout(60)
class EngineOrderTest {
    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(220);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithANaiveSort(int seed) throws IOException {
        Random random = Seeds.random(seed);
        EngineSettings settings = TestEngine.settings(
                oneOf(random, 64 << 10, 100_000, 256 << 10, 1 << 20, 32 << 20),
                oneOf(random, 1, 2, 3, 8),
                oneOf(random, 2, 3, 5, 64),
                oneOf(random, 1, 100, 1024, 4096));
        int count = oneOf(random, random.nextInt(4), random.nextInt(300), 2000, 3000, 6000);
        check(settings, Shape.values()[seed % Shape.values().length], Order.random(random, count), count, random);
    }

    @ParameterizedTest
    @EnumSource
    void sortsOneBufferOnSeveralThreads(Shape shape) throws IOException {
        Random random = new Random(shape.ordinal());
        Order.By by = Order.By.values()[shape.ordinal() % Order.By.values().length];
        Order order = new Order(by, Keep.ALL, LimitSpec.NO_LIMIT);
        EngineSettings settings = new EngineSettings(64 << 20, 2 + shape.ordinal() % 3, 8, 4096, 300_000);
        assertThat(check(settings, shape, order, 70_000, random)).isEqualTo(SortStats.NONE);
    }

    @ParameterizedTest
    @EnumSource
    void mergesLargeRunsOnSeveralWorkers(Keep keep) throws IOException {
        Order order = new Order(Order.By.TEXT_THEN_NUMBER, keep, LimitSpec.NO_LIMIT);
        SortStats stats =
                check(TestEngine.settings(4 << 20, 4, 16, 4096), Shape.COMMON_PREFIX, order, 70_000, new Random(1));
        assertThat(stats.runs()).isGreaterThan(2);
    }

    private static SortStats check(EngineSettings settings, Shape shape, Order order, int count, Random random)
            throws IOException {
        List<Row> rows = order.rows(shape, random, count, Math.min(settings.maxRecordSize(), 150_000));
        Body body = TestEngine.body(Row.join(rows));
        try (TestEngine testEngine = new TestEngine(root, settings)) {
            TestEngine.Sorted sorted =
                    testEngine.sort(order.query(), random.nextBoolean() ? body : new Body(body.stream(), -1, ""));
            TestEngine.assertSame(sorted.text(), Row.join(order.sort(rows)), List.of(settings, shape, order, count));
            assertThat(testEngine.disk.mostReadAtOnce()).isLessThanOrEqualTo(settings.fanIn());
            assertThat(testEngine.disk.written(FileKind.RUN).stream()
                            .mapToLong(file -> file.size)
                            .sum())
                    .isEqualTo(sorted.stats().spilledBytes());
            return sorted.stats();
        }
    }
}
