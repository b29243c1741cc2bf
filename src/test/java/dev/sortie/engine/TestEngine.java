package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.engine.storage.Storage;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.reader.InputStats;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine on three directories of a recording disk. Closing it asserts that nothing was left behind. */
public final class TestEngine implements AutoCloseable {
    final RecordingDisk disk = new RecordingDisk();
    final List<Path> directories;
    public final Engine engine;

    /** A result, decoded as ISO-8859-1, and the statistics of its sort. */
    public record Sorted(String text, SortStats stats, InputStats inputStats) {}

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

    /** Checks a part's text, its length and a random range of its bytes. */
    static void assertPart(ResultPart part, String expected, Random random, Object what) throws IOException {
        assertSame(text(part.whole()), expected, what);
        assertThat(part.length()).as("the length of %s", what).isEqualTo(expected.length());
        assertThat(part.maxLength()).isGreaterThanOrEqualTo(expected.length());
        if (!expected.isEmpty()) {
            int from = random.nextInt(expected.length());
            int to = random.nextInt(from, expected.length()) + 1;
            assertSame(text(part.range(from, to)), expected.substring(from, to), List.of(what, from, to));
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
        List<InputStats> read = new ArrayList<>();
        SortStats stats = engine.sort(request(query), body, (_, inputStats, result) -> {
            read.add(inputStats);
            output.append(text(result));
        });
        return new Sorted(output.toString(), stats, read.getFirst());
    }

    /** Sorts or merges inputs as the command does. Where they are streamed, problems name them by their index. */
    Sorted sortAll(String query, List<String> inputs) throws IOException {
        return sortBodies(query, inputs.stream().map(TestEngine::body).toList());
    }

    Sorted sortBodies(String query, List<Body> inputs) throws IOException {
        SortRequest request = request(query);
        try (InputReader reader = engine.admit(inputs.getFirst(), request.options(), new InputPart.Whole())) {
            RecordInput first = reader.records();
            InputPart later = new InputPart.Later(first.layout());
            if (InputMerge.suits(request.options())) {
                try (InputMerge merge =
                        new InputMerge(engine, first.layout(), first.reservation(), request.limitSpec(), 0, _ -> {})) {
                    merge.add("0", inputs.getFirst().length(), reader);
                    for (int index = 1; index < inputs.size(); index++) {
                        Body body = inputs.get(index);
                        merge.add(Integer.toString(index), body.length(), () -> body, request.options(), later);
                    }
                    return new Sorted(text(merge.records().asResult()), merge.stats(), merge.inputStats());
                }
            }
            RecordInput all = new RecordInput(first.blocks(), first.layout(), first.reservation(), -1);
            try (ExternalSort sort = new ExternalSort(engine, all, request.limitSpec(), _ -> {})) {
                sort.read(0);
                for (int index = 1; index < inputs.size(); index++) {
                    try (InputReader next = sort.openNext(inputs.get(index), request.options(), later)) {
                        sort.readNext(next.records().blocks(), next.records().layout(), index);
                    }
                }
                return new Sorted(text(sort.records().asResult()), sort.stats(), sort.inputStats());
            }
        }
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
