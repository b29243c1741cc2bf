package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.metrics.Count;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sorts that are large enough to have hundreds of chunks and partitions, and to spill while they read. */
@Timeout(60)
class RunGeneratorTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @EnumSource(Shape.class)
    void manyChunksAgreeWithTheOracle(Shape shape) throws IOException {
        Random random = new Random(shape.ordinal());
        for (LimitSpec.Keep keep : LimitSpec.Keep.values()) {
            Order order = new Order(Order.By.TEXT, keep, LimitSpec.NO_LIMIT);
            List<Row> rows = order.rows(shape, random, 40_000, 20_000);
            try (TestEngine test = new TestEngine(root, TestEngine.settings(16 << 20, 3, 8, 4096))) {
                TestEngine.assertSame(
                        test.sort(order.query(), Row.join(rows)).text(), Row.join(order.sort(rows)), order);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 40000000, 1.25", "8, 12000000, 3.5"})
    void anInputTakesLittleMoreMemoryThanItsFrames(int lineLength, int size, double most) throws IOException {
        Random random = new Random(1);
        StringBuilder lines = new StringBuilder();
        while (lines.length() < size) {
            random.ints(lineLength - 1L, 'a', 'z').forEach(lines::appendCodePoint);
            lines.append('\n');
        }
        try (TestEngine test = new TestEngine(root, TestEngine.settings(64 << 20, 2, 8, 4096))) {
            SortStats stats = test.engine.sort(
                    TestEngine.request("by=:text"),
                    TestEngine.body(lines.toString()),
                    (_, _, _) -> assertThat(test.engine.budget().used()).isBetween((long) size, (long) (most * size)));

            assertThat(stats).isEqualTo(SortStats.NONE);
        }
    }

    @Test
    void theInputIsReadWhileARunIsWritten() throws IOException {
        List<Row> rows = Order.PLAIN.rows(Shape.RANDOM, new Random(1), 200_000, 100);
        try (TestEngine test = new TestEngine(root, TestEngine.settings(1 << 20, 2, 64, 1024))) {
            // Ten blocks are more than the workers could have had in hand.
            long tenBlocks = 10L * test.engine.settings().chunkSize();
            Semaphore written = new Semaphore(0);
            Semaphore read = new Semaphore(0);
            test.disk.beforeWrite = file -> {
                if (file == 12 && written.availablePermits() == 0) {
                    read.drainPermits();
                    written.release();
                    await().until(() -> read.availablePermits() > tenBlocks);
                }
            };
            Body body = TestEngine.body(Row.join(rows));
            InputStream paced = BulkInputStream.watched(body.stream(), count -> {
                read.release(count);
                // Unless it is held back, the input may fill the next buffer before the write has begun.
                if (test.engine.metrics().total(Count.SPILLED_RUNS) == 11 && written.availablePermits() == 0) {
                    LockSupport.parkNanos(2_000_000);
                }
            });

            TestEngine.assertSame(
                    test.sort(Order.PLAIN.query(), body.withStream(paced)).text(),
                    Row.join(Order.PLAIN.sort(rows)),
                    "the result");
            assertThat(written.availablePermits()).isOne();
        }
    }
}
