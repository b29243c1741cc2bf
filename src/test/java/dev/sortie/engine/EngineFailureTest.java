package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.problem.ErrorKind;
import dev.sortie.problem.Problem;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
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

/** A sort that fails says why, and leaves no memory or file behind, which closing the {@link Rig} asserts. */
@Timeout(60)
class EngineFailureTest {
    private static final EngineSettings SETTINGS = Rig.settings(128 << 10, 3, 3, 512);
    private static final String QUERY = Order.PLAIN.query();
    private static final String INPUT = Row.join(Order.PLAIN.rows(Shape.RANDOM, new Random(1), 6000, 100));

    @TempDir
    static Path root;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void reportsTheFirstBadLine(int threads) throws IOException {
        Random random = new Random(threads);
        List<String> faults = List.of("{\"n\":", "{\"n\":\"1x2\"}", "{\"n\":[]}", "\"" + "x".repeat(5000) + "\"");
        try (Rig rig = new Rig(root, Rig.settings(128 << 10, threads, 3, 512))) {
            for (int round = 0; round < 12; round++) {
                List<String> lines = IntStream.range(0, 4000)
                        .mapToObj(index -> index % 50 == 7 ? "" : "{\"n\":" + random.nextInt() + "}")
                        .collect(Collectors.toList());
                int first = random.nextInt(3900);
                lines.set(first, faults.get(round % 4));
                for (int later = 0; later < 10; later++) {
                    lines.set(first + 1 + random.nextInt(60), faults.get(random.nextInt(4)));
                }

                Problem problem = rig.refusal("format=ndjson&by=n:number", String.join("\n", lines));

                assertThat(problem.line()).isEqualTo(first + 1);
                assertThat(problem.kind()).isEqualTo(round % 4 == 3 ? ErrorKind.TOO_LARGE : ErrorKind.BAD_DATA);
                rig.assertClean();
            }
        }
    }

    @Test
    void countsTheLinesOfTheHeaderAndOfQuotedCells() throws IOException {
        String rows = "1,\"two\nlines\"\n\n".repeat(3000);
        try (Rig rig = new Rig(root, SETTINGS)) {
            assertThat(rig.refusal("by=n", "title\nn,note\n" + rows + "1,2,3\n" + rows)
                            .line())
                    .isEqualTo(9003);
        }
    }

    @Test
    void takesRecordsOfTheLargestSizeAndNoLarger() throws IOException {
        String largest = "\0".repeat(SETTINGS.maxRecordSize() - 1) + "\n";
        try (Rig rig = new Rig(root, SETTINGS)) {
            Rig.assertSame(rig.sort("by=:desc", largest.repeat(60) + "a\n").text(), "a\n" + largest.repeat(60), "all");
            assertThat(rig.refusal("by=:desc", largest + "b" + largest))
                    .extracting(Problem::kind, Problem::line)
                    .containsExactly(ErrorKind.TOO_LARGE, 2L);
        }
    }

    @Test
    void survivesAFaultOfTheDiskAtAnyStage() throws IOException {
        try (Rig rig = new Rig(root, SETTINGS)) {
            String sorted = rig.sort(QUERY, INPUT).text();
            long operations = rig.disk.operations();
            for (int stage = 0; stage < 12; stage++) {
                rig.disk.failAfter(operations * stage / 12);
                assertThat(rig.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.INTERNAL);
                rig.assertClean();
            }
            Rig.assertSame(rig.sort(QUERY, INPUT).text(), sorted, "the next sort");
        }
    }

    @Test
    void noticesARunThatHasChanged() throws IOException {
        try (Rig rig = new Rig(root, Rig.settings(128 << 10, 3, 30, 512))) {
            rig.disk.corruptReads();
            assertThat(rig.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.INTERNAL);
        }
    }

    @Test
    void stopsAtTheQuotaAndAtTheLargestInput() throws IOException {
        try (Rig rig = new Rig(root, SETTINGS, INPUT.length() * 3L / 2, INPUT.length())) {
            assertThat(rig.refusal(QUERY, INPUT).kind()).isEqualTo(ErrorKind.DISK_FULL);
            assertThat(rig.disk.written(FileKind.RUN)).isNotEmpty();
            Body unannounced = new Body(Rig.body(INPUT + "\n").stream(), -1, "");
            assertThat(catchThrowableOfType(ProblemException.class, () -> rig.sort(QUERY, unannounced))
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
        Body body = new Body(new SequenceInputStream(Rig.body(INPUT.repeat(copies)).stream(), broken), -1, "");
        try (Rig rig = new Rig(root, Rig.settings(1 << 20, 3, 3, 512))) {
            assertThatThrownBy(() -> rig.sort(QUERY, body)).isSameAs(gone);
            assertThat(rig.disk.written(FileKind.RUN).isEmpty()).isEqualTo(copies == 0);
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
        try (Rig rig = new Rig(root, Rig.settings(memory, 3, 3, 512))) {
            assertThatThrownBy(() -> rig.engine.sort(
                            Rig.request(QUERY), Rig.body(INPUT), (_, _, result) -> result.writeTo(broken::write)))
                    .isSameAs(gone);
        }
    }
}
