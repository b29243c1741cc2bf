package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.result.Result;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryBudget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine on three directories of a recording disk. Closing it asserts that nothing was left behind. */
public final class TestEngine implements AutoCloseable {
    final RecordingDisk disk = new RecordingDisk();
    final List<Path> directories;
    public final Engine engine;

    /** A result, decoded as ISO-8859-1, and the statistics of its sort. */
    public record Sorted(String text, SortStats stats) {}

    public TestEngine(Path root, EngineSettings settings) throws IOException {
        this(root, settings, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    TestEngine(Path root, EngineSettings settings, long quota, long maxInputSize) throws IOException {
        directories = Stream.of("a", "b", "c").map(root::resolve).toList();
        engine = new Engine(
                settings,
                new MemoryBudget(settings.memory(), Duration.ofMinutes(2)),
                new Storage(disk, directories, quota),
                maxInputSize);
    }

    /** Settings whose largest record is the largest that the service would allow with this memory. */
    public static EngineSettings settings(long memory, int threads, int fanIn, int blockSize) {
        return new EngineSettings(memory, threads, fanIn, blockSize, (int) (memory / 32));
    }

    /** Reads a query string that has no escapes. */
    public static SortRequest request(String query) {
        return SortParameters.parse(new Parameters(Stream.of(query.split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> List.of(pair[1])))));
    }

    static Body body(String input) {
        return new Body(new ByteArrayInputStream(input.getBytes(ISO_8859_1)), input.length(), "");
    }

    static String text(Result result) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        result.writeTo(Channels.newChannel(output)::write);
        return output.toString(ISO_8859_1);
    }

    /** Compares long texts, and reports only the text around the first difference. */
    static void assertSame(String actual, String expected, Object what) {
        int at = Arrays.mismatch(actual.toCharArray(), expected.toCharArray());
        if (at >= 0) {
            assertThat(around(actual, at)).as("%s, at byte %d", what, at).isEqualTo(around(expected, at));
        }
    }

    private static String around(String text, int at) {
        return text.substring(Math.max(0, at - 100), Math.min(text.length(), at + 100));
    }

    Sorted sort(String query, String input) throws IOException {
        return sort(query, body(input));
    }

    public Sorted sort(String query, Body body) throws IOException {
        StringBuilder output = new StringBuilder();
        SortStats stats = engine.sort(request(query), body, (_, _, result) -> output.append(text(result)));
        return new Sorted(output.toString(), stats);
    }

    Problem refusal(String query, String input) {
        ProblemException refusal = catchThrowableOfType(ProblemException.class, () -> sort(query, input));
        assertThat(refusal).as("the refusal").isNotNull();
        return refusal.problem();
    }

    public void assertClean() throws IOException {
        assertThat(engine.budget().used()).as("memory in use").isZero();
        assertThat(engine.storage().used()).as("disk in use").isZero();
        assertThat(disk.openFiles()).as("open files").isZero();
        for (Path directory : directories) {
            try (Stream<Path> files = Files.list(directory)) {
                assertThat(files.toList()).containsExactly(directory.resolve("identity"));
            }
        }
    }

    @Override
    public void close() throws IOException {
        engine.storage().close();
        assertClean();
    }
}
