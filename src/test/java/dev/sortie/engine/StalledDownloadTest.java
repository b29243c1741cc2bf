package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.io.ByteSink;
import dev.sortie.testing.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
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
            SortStats stats =
                    sort(test, order.query(), Row.join(rows), random.nextInt(expected.length()), () -> {}, received);
            TestEngine.assertSame(received.toString(ISO_8859_1), expected, order);
            assertThat(stats.runs()).isOne();
        }
    }

    @Test
    void aFailedSpillBreaksTheResultOff() throws IOException {
        try (TestEngine test = new TestEngine(root, TestEngine.settings(MEMORY, 2, 16, 1024))) {
            assertThatThrownBy(() -> sort(
                            test,
                            "format=text",
                            Lines.random(9000),
                            100_000,
                            () -> test.disk.failAfter(0),
                            new ByteArrayOutputStream()))
                    .hasRootCauseMessage("A fault made by the test");
        }
    }

    /** The write that passes {@code stallAt} returns only once a rival has had all but twice the sort's minimum. */
    private static SortStats sort(
            TestEngine test, String query, String input, int stallAt, Runnable onStall, ByteArrayOutputStream received)
            throws IOException {
        long wanted = MEMORY - MEMORY / 16 - 2 * test.engine.settings().minReservation(-1);
        ByteSink client = bytes -> {
            boolean stalls = received.size() <= stallAt && received.size() + bytes.remaining() > stallAt;
            if (stalls) {
                assertThat(test.engine.budget().used()).isGreaterThan(MEMORY - MEMORY / 16 - wanted);
                onStall.run();
                test.engine.budget().admitHelper(wanted).close();
            }
            Channels.newChannel(received).write(bytes);
        };
        return test.engine.sort(
                TestEngine.request(query), TestEngine.body(input), (_, _, result) -> result.writeTo(client));
    }
}
