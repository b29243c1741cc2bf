package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.storage.FileKind;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failed sort reports its cause and leaks no memory or file. Closing the {@link TestEngine} checks for leaks. */
@Timeout(60)
class EngineFailureTest {
    private static final EngineSettings SETTINGS = TestEngine.settings(128 << 10, 3, 3, 512);
    private static final String QUERY = Order.PLAIN.query();
    private static final String INPUT = Row.join(Order.PLAIN.rows(Shape.RANDOM, new Random(1), 6000, 100));

    @TempDir
    static Path root;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void reportsTheFirstBadLine(int threads) throws IOException {
        Random random = new Random(threads);
        List<String> faults = List.of("{\"n\":", "{\"n\":\"1x2\"}", "{\"n\":[]}", "\"" + "x".repeat(5000) + "\"");
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(128 << 10, threads, 3, 512))) {
            for (int round = 0; round < 12; round++) {
                List<String> lines = IntStream.range(0, 4000)
                        .mapToObj(index -> index % 50 == 7 ? "" : "{\"n\":" + random.nextInt() + "}")
                        .collect(Collectors.toList());
                int first = random.nextInt(3900);
                lines.set(first, faults.get(round % 4));
                for (int later = 0; later < 10; later++) {
                    lines.set(first + 1 + random.nextInt(60), faults.get(random.nextInt(4)));
                }

                Problem problem = testEngine.refusal("format=ndjson&by=n:number", String.join("\n", lines));

                assertThat(problem.line()).isEqualTo(first + 1);
                assertThat(problem.kind()).isEqualTo(round % 4 == 3 ? ErrorKind.TOO_LARGE : ErrorKind.BAD_DATA);
                testEngine.assertClean();
            }
        }
    }

    @Test
    void countsTheLinesOfTheHeaderAndOfQuotedCells() throws IOException {
        String rows = "1,\"two\nlines\"\n\n".repeat(3000);
        try (TestEngine testEngine = new TestEngine(root, SETTINGS)) {
            assertThat(testEngine
                            .refusal("by=n", "title\nn,note\n" + rows + "1,2,3\n" + rows)
                            .line())
                    .isEqualTo(9003);
        }
    }

    @Test
    void takesRecordsOfTheLargestSizeAndNoLarger() throws IOException {
        String largest = "\0".repeat(SETTINGS.maxRecordSize() - 1) + "\n";
        try (TestEngine testEngine = new TestEngine(root, SETTINGS)) {
            TestEngine.assertSame(
                    testEngine.sort("by=:desc", largest.repeat(60) + "a\n").text(), "a\n" + largest.repeat(60), "all");
            assertThat(testEngine.refusal("by=:desc", largest + "b" + largest))
                    .extracting(Problem::kind, Problem::line)
                    .containsExactly(ErrorKind.TOO_LARGE, 2L);
        }
    }

    @Test
    void survivesAFaultOfTheDiskAtAnyStage() throws IOException {
        try (TestEngine testEngine = new TestEngine(root, SETTINGS)) {
            String sorted = testEngine.sort(QUERY, INPUT).text();
            long operations = testEngine.disk.operations();
            for (int stage = 0; stage < 12; stage++) {
                testEngine.disk.failAfter(operations * stage / 12);
                assertThat(testEngine.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.INTERNAL);
                testEngine.assertClean();
            }
            TestEngine.assertSame(testEngine.sort(QUERY, INPUT).text(), sorted, "the next sort");
        }
    }

    @Test
    void noticesARunThatHasChanged() throws IOException {
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(128 << 10, 3, 30, 512))) {
            testEngine.disk.corruptReads();
            assertThat(testEngine.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.INTERNAL);
        }
    }

    @Test
    void stopsAtTheQuotaAndAtTheLargestInput() throws IOException {
        try (TestEngine testEngine = new TestEngine(root, SETTINGS, INPUT.length() * 3L / 2, INPUT.length())) {
            assertThat(testEngine.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.DISK_FULL);
            assertThat(testEngine.disk.written(FileKind.RUN)).isNotEmpty();
            Body unannounced = new Body(TestEngine.body(INPUT + "\n").stream(), -1, "");
            assertThat(catchThrowableOfType(ProblemException.class, () -> testEngine.sort(QUERY, unannounced))
                            .kind())
                    .isEqualTo(ErrorKind.TOO_LARGE);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9})
    void passesOnTheFailureOfAnUpload(int copies) throws IOException {
        IOException gone = new IOException("The client has gone");
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw gone;
            }
        };
        Body body = new Body(new SequenceInputStream(TestEngine.body(INPUT.repeat(copies)).stream(), broken), -1, "");
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(1 << 20, 3, 3, 512))) {
            assertThatThrownBy(() -> testEngine.sort(QUERY, body)).isSameAs(gone);
            assertThat(testEngine.disk.written(FileKind.RUN).isEmpty()).isEqualTo(copies == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {128 << 10, 4 << 20})
    void passesOnTheFailureOfADownload(int memory) throws IOException {
        IOException gone = new IOException("The client has gone");
        WritableByteChannel broken = Channels.newChannel(new OutputStream() {
            private int written;

            @Override
            public void write(int value) throws IOException {
                if (++written > INPUT.length() / 2) {
                    throw gone;
                }
            }
        });
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(memory, 3, 3, 512))) {
            assertThatThrownBy(() -> testEngine.engine.sort(
                            TestEngine.request(QUERY),
                            TestEngine.body(INPUT),
                            (_, _, result) -> result.writeTo(broken::write)))
                    .isSameAs(gone);
        }
    }
}
