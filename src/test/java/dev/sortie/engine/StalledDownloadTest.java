package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.io.ByteSink;
import dev.sortie.testing.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A result in memory is given up for another request while its client reads nothing, and still arrives whole. */
@Timeout(60)
class StalledDownloadTest {
    private static final int MEMORY = 4 << 20;

    @TempDir
    Path root;

    static IntStream seeds() {
        return Seeds.upTo(24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theResultIsTheSameWhereverItStalls(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Order order =
                new Order(Order.By.TEXT, LimitSpec.Keep.values()[seed % 3], seed % 4 == 3 ? 6000 : LimitSpec.NO_LIMIT);
        List<Row> rows = order.rows(seed % 2 == 0 ? Shape.COMMON_PREFIX : Shape.RANDOM, random, 9000, 100);
        String expected = Row.join(order.sort(rows));
        try (TestEngine test = new TestEngine(root, TestEngine.settings(MEMORY, 1 + seed % 5, 16, 1024))) {
            ByteArrayOutputStream received = new ByteArrayOutputStream();
            SortStats stats = sort(
                    test, order.query(), Row.join(rows), random.nextInt(expected.length()), Runnable::run, received);
            TestEngine.assertSame(received.toString(ISO_8859_1), expected, order);
            assertThat(stats.runs()).isOne();
        }
    }

    @Test
    void aResultThatCannotBeSpilledIsStillDelivered() throws IOException {
        String input = Lines.random(9000);
        try (TestEngine test = new TestEngine(root, TestEngine.settings(MEMORY, 2, 16, 1024));
                ExecutorService rivals = Executors.newSingleThreadExecutor()) {
            ByteArrayOutputStream received = new ByteArrayOutputStream();
            Consumer<Runnable> stall = rival -> {
                test.disk.failAfter(0);
                rivals.execute(rival);
                await().until(() -> test.disk.operations() > 0);
            };
            assertThat(sort(test, "format=text", input, 100_000, stall, received)
                            .runs())
                    .isZero();
            assertThat(received.toString(ISO_8859_1)).isEqualTo(Lines.sorted(input));
        }
    }

    /** The write that passes {@code stallAt} gives {@code onStall} a rival, who wants all but twice the sort's minimum. */
    private static SortStats sort(
            TestEngine test,
            String query,
            String input,
            int stallAt,
            Consumer<Runnable> onStall,
            ByteArrayOutputStream received)
            throws IOException {
        long wanted = MEMORY - MEMORY / 16 - 2 * test.engine.settings().minReservation(-1);
        ByteSink client = bytes -> {
            boolean stalls = received.size() <= stallAt && received.size() + bytes.remaining() > stallAt;
            if (stalls) {
                assertThat(test.engine.budget().used()).isGreaterThan(MEMORY - MEMORY / 16 - wanted);
                onStall.accept(() -> test.engine.budget().admitHelper(wanted).close());
            }
            Channels.newChannel(received).write(bytes);
        };
        return test.engine.sort(
                TestEngine.request(query), TestEngine.body(input), (_, _, result) -> result.writeTo(client));
    }
}
