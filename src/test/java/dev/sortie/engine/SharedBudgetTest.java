package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sorts that share one budget all finish, and with the right results. */
@Timeout(60)
class SharedBudgetTest {
    private static final int MEMORY = 1 << 20;

    @TempDir
    static Path root;

    @ParameterizedTest
    @EnumSource(names = {"RANDOM", "COMMON_PREFIX", "SOME_LONG"})
    void manySortsFinishOnOneSmallBudget(Shape shape) throws Exception {
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(MEMORY, 3, 8, 1024));
                ExecutorService clients = Executors.newCachedThreadPool()) {
            List<Callable<SortStats>> sorts = new ArrayList<>();
            for (int seed = 0; seed < (shape == Shape.SOME_LONG ? 8 : 16); seed++) {
                Random random = new Random(new SplittableRandom(seed).nextLong());
                int count = seed % 4 == 0 ? 20 : 5000;
                Order order = Order.random(random, count);
                List<Row> rows = order.rows(
                        shape, random, count, testEngine.engine.settings().maxRecordSize());
                String input = Row.join(rows);
                sorts.add(() -> {
                    TestEngine.Sorted sorted = sort(testEngine, order, input, shape == Shape.SOME_LONG);
                    TestEngine.assertSame(sorted.text(), Row.join(order.sort(rows)), order);
                    return sorted.stats();
                });
            }
            SortStats total = SortStats.NONE;
            for (Future<SortStats> sort : clients.invokeAll(sorts)) {
                total = total.plus(sort.get());
            }
            assertThat(total.runs()).isPositive();
        }
    }

    /** Sorts whose huge records do not fit together may be told to try again. */
    private static TestEngine.Sorted sort(TestEngine testEngine, Order order, String input, boolean mayRetry)
            throws IOException {
        try {
            return testEngine.sort(order.query(), input);
        } catch (ProblemException e) {
            if (e.kind() != ErrorKind.BUSY || !mayRetry) {
                throw e;
            }
            return sort(testEngine, order, input, true);
        }
    }

    @ParameterizedTest
    @CsvSource({"ALL, -1", "ALL, 2500", "FIRST, -1", "LAST, 1500"})
    void aSlowReaderGivesItsMemoryBack(Keep keep, long limit) throws Exception {
        Order order = new Order(Order.By.TEXT, keep, limit < 0 ? LimitSpec.NO_LIMIT : limit);
        List<Row> rows = order.rows(Shape.COMMON_PREFIX, new Random(1), 3000, 100);
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(MEMORY, 2, 16, 1024));
                SlowReader reader = new SlowReader(testEngine.engine.budget())) {
            SortStats stats = testEngine.engine.sort(
                    TestEngine.request(order.query()),
                    TestEngine.body(Row.join(rows)),
                    (_, _, result) -> result.writeTo(Channels.newChannel(reader)::write));

            TestEngine.assertSame(reader.toString(ISO_8859_1), Row.join(order.sort(rows)), order);
            assertThat(stats.runs()).isOne();
            assertThat(reader.admittedMeanwhile)
                    .as("the rival was admitted before the result ended")
                    .isTrue();
        }
    }

    /** Midway through the result, starts a request for more memory than is free, and stalls until that is admitted. */
    private static final class SlowReader extends ByteArrayOutputStream {
        private final MemoryBudget budget;
        private CompletableFuture<MemoryReservation> rival;
        private boolean admittedMeanwhile;

        SlowReader(MemoryBudget budget) {
            this.budget = budget;
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            super.write(bytes, from, length);
            if (rival == null && size() > 20_000) {
                rival = CompletableFuture.supplyAsync(
                        () -> budget.admit(budget.total() / 2),
                        task -> Thread.ofPlatform().start(task));
                admittedMeanwhile = rival.join() != null;
            }
        }

        @Override
        public void close() {
            if (rival != null) {
                rival.join().close();
            }
        }
    }
}
