package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.Table.Line;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code merge=true} gives what a sort gives, and finds every record that is out of order. */
@Timeout(60)
class InputMergeTest {
    private static final String LINES = "format=text&by=:text&merge=true";

    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(78);
    }

    @AfterEach
    void noInputIsStillRead() {
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("sortie-input"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheOracle(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        int count = Seeds.count(random);
        Selection selection = Selection.random(table, random, 1 + random.nextInt(3), count);
        List<Line> lines = selection.lines(random, count, 3000);
        int files = seed % 26 == 0 ? 200 : Seeds.oneOf(random, 1, 2, 3, 8, 20);
        List<String> inputs = new ArrayList<>();
        for (int from = 0, to; inputs.size() < files; from = to) {
            to = inputs.size() == files - 1
                    ? count
                    : Math.min(count, from + Seeds.oneOf(random, 0, 1, 2, 2, 2) * count / files / 2);
            List<Line> sorted = new ArrayList<>(selection.sort(lines.subList(from, to)));
            if (selection.invalid() == OnInvalid.DROP
                    && !sorted.isEmpty()
                    && sorted.getLast().invalid()) {
                sorted.add(random.nextInt(sorted.size()), sorted.removeLast());
            }
            inputs.add(from == to && from > 0 && random.nextBoolean() ? "" : table.text(sorted));
        }
        try (TestEngine test = new TestEngine(root, Seeds.settingsForSeveralInputs(random))) {
            TestEngine.Sorted merged = test.sortAll(selection.query() + "&merge=true", inputs);
            TestEngine.assertSame(merged.text(), table.text(selection.apply(lines)), selection.query());
            assertThat(merged.inputStats().records()).isEqualTo(count);
            assertThat(merged.inputStats().invalidRecords())
                    .isEqualTo(lines.stream().filter(Line::invalid).count());
        }
    }

    /** These keys include whole lines, and records that are hundreds of blocks long. */
    @ParameterizedTest
    @EnumSource
    void mergesKeysOfAnyShape(Shape shape) throws IOException {
        Random random = Seeds.random(shape.ordinal());
        for (int memory : new int[] {1 << 20, 64 << 20}) {
            Order order = Order.random(random, 2000);
            List<Row> rows = order.rows(shape, random, 2000, Math.min(memory / 32, 400_000));
            Order plain = new Order(order.by(), Keep.ALL, LimitSpec.NO_LIMIT);
            List<String> inputs = IntStream.range(0, 5)
                    .mapToObj(file -> Row.join(plain.sort(rows.subList(400 * file, 400 * file + 400))))
                    .toList();
            try (TestEngine test = new TestEngine(root, TestEngine.settings(memory, 3, 8, 1024))) {
                TestEngine.Sorted merged = test.sortAll(order.query() + "&merge=true", inputs);
                TestEngine.assertSame(merged.text(), Row.join(order.sort(rows)), order);
                assertThat(merged.stats().runs() == 0).as("streamed").isEqualTo(memory > 1 << 20 || order.limit() == 0);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200_000, 1_000_000})
    void everyInputMayHaveLongRecordsAtOnce(int length) throws IOException {
        List<String> inputs = withLongRecords(length);
        String expected = String.join("", inputs).lines().sorted().collect(Collectors.joining("\n", "", "\n"));
        try (TestEngine test = new TestEngine(root, TestEngine.settings(64 << 20, 2, 8, 4096))) {
            TestEngine.assertSame(test.sortAll(LINES, inputs).text(), expected, length);
        }
    }

    @Test
    void longRecordsThatCannotFitTogetherAreNoReasonToTryAgain() throws IOException {
        try (TestEngine test = new TestEngine(root, TestEngine.settings(64 << 20, 2, 8, 4096))) {
            Problem problem = catchThrowableOfType(
                            ProblemException.class, () -> test.sortAll(LINES, withLongRecords(2_000_000)))
                    .problem();
            assertThat(problem.code()).isEqualTo(ErrorCode.RECORD_TOO_LARGE);
            assertThat(problem.detail()).contains("Leave out merge=true");
        }
    }

    private static List<String> withLongRecords(int length) {
        return IntStream.range(0, 8)
                .mapToObj(file ->
                        "a" + file + "\nb" + file + "x".repeat(length) + "\nc" + file + "y".repeat(length) + "\nd\n")
                .toList();
    }

    /** Blocks hold about eight of these records. With {@code footer}, the workers of a sort do the checking. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "by=:text",
                "by=1:number",
                "by=1:number&limit=1",
                "by=1:number&limit=0",
                "by=1:number&unique=true",
                "by=1:number&footer=1",
                "by=:text&footer=1&limit=1",
                "by=1:number&unique=2:text"
            })
    void findsDisorderAtEveryLine(String query) throws IOException {
        try (TestEngine test = new TestEngine(root, TestEngine.settings(512 << 10, 3, 2, 1024))) {
            for (int line = 3; line <= 30; line++) {
                List<String> inputs = new ArrayList<>(Collections.nCopies(3, numbered(0)));
                inputs.set(line % 3, numbered(line));
                String all = "format=text&header=1&merge=true&" + query;
                Problem problem = catchThrowableOfType(ProblemException.class, () -> test.sortAll(all, inputs))
                        .problem();
                assertThat(problem.code()).isEqualTo(ErrorCode.NOT_SORTED);
                assertThat(problem.line()).isEqualTo(line);
                if (InputMerge.suits(TestEngine.request(all).options())) {
                    assertThat(problem.file()).isEqualTo(Integer.toString(line % 3));
                }
                test.assertClean();
            }
        }
    }

    /** A header and numbered lines, of which {@code early} and one that is two further on sort too early. */
    private static String numbered(int early) {
        return IntStream.rangeClosed(2, 40)
                .mapToObj(line ->
                        (100 + line - (line == early || line == early + 2 ? 2 : 0)) + " " + "x".repeat(120) + "\n")
                .collect(Collectors.joining("", "number text\n", ""));
    }

    @Test
    void anInputThatBreaksOffFailsTheMerge() throws IOException {
        String input = "a line of some length\n".repeat(100_000);
        InputStream broken = new SequenceInputStream(TestEngine.body(input).stream(), new BrokenInputStream());
        List<Body> inputs = List.of(TestEngine.body(input), new Body(broken, -1, ""), TestEngine.body(input));
        try (TestEngine test = new TestEngine(root, TestEngine.settings(64 << 20, 3, 8, 4096))) {
            assertThatThrownBy(() -> test.sortBodies(LINES, inputs))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessage("1");
        }
    }

    @Test
    void aDiskFaultAtAnyStepLeavesNothing() throws IOException {
        List<String> inputs = Collections.nCopies(5, "a\nb\n");
        try (TestEngine test = new TestEngine(root, TestEngine.settings(1 << 20, 2, 2, 1024))) {
            assertThat(test.sortAll(LINES, inputs).stats().mergePasses()).isPositive();
            for (long step = test.disk.operations() - 1; step >= 0; step--) {
                test.disk.failAfter(step);
                Problem problem = catchThrowableOfType(ProblemException.class, () -> test.sortAll(LINES, inputs))
                        .problem();
                assertThat(problem.code()).isEqualTo(ErrorCode.STORAGE_FAILED);
                test.assertClean();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCheckFindsTheFirstRecordThatASortWouldMoveOrDrop(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        List<Table.Column> by = table.columns().subList(0, 2);
        OnInvalid invalid = random.nextBoolean() ? OnInvalid.DROP : OnInvalid.LAST;
        String keep = Seeds.oneOf(random, List.of("first", "2", "7"));
        Selection selection =
                new Selection(table, by, by.subList(0, random.nextInt(3)), keep, invalid, LimitSpec.NO_LIMIT);
        List<Line> all = selection.lines(random, 100, 0);
        List<Line> lines = new ArrayList<>(selection.apply(all));
        for (int added = random.nextInt(3); added > 0; added--) {
            int at = random.nextInt(lines.size());
            lines.add(at, random.nextBoolean() ? lines.get(at) : Seeds.oneOf(random, all));
        }
        Optional<OrderCheck.Disorder> expected = Optional.empty();
        List<Line> seen = new ArrayList<>();
        for (int index = 0; index < lines.size() && expected.isEmpty(); index++) {
            if (invalid == OnInvalid.LAST || !lines.get(index).invalid()) {
                seen.add(lines.get(index));
            }
            if (!selection.apply(seen).equals(seen)) {
                long line = table.header().lines().count() + index + 1;
                expected = Optional.of(
                        new OrderCheck.Disorder(line, selection.sort(seen).equals(seen)));
            }
        }
        SortRequest request = TestEngine.request(selection.query());
        try (TestEngine test = new TestEngine(root, Seeds.settingsForSeveralInputs(random));
                InputReader reader = test.engine.admit(
                        TestEngine.body(table.text(lines)), request.options(), new InputPart.Whole())) {
            assertThat(new OrderCheck(test.engine.settings(), reader.records(), request.limitSpec()).run())
                    .as(selection.query())
                    .isEqualTo(expected);
        }
    }
}
