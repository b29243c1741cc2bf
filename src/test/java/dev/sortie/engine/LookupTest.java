package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.Table.Cell;
import dev.sortie.engine.Table.Column;
import dev.sortie.engine.Table.Line;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.engine.result.Lookup;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup equals the same filter over the whole result, and reads little of it. */
@Timeout(60)
class LookupTest {
    private static final EngineSettings SMALL = TestEngine.settings(256 << 10, 1, 64, 1024);

    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(78);
    }

    /** A lookup, as a naive filter. */
    private record Filter(Selection selection, List<Cell> key, List<Cell> from, List<Cell> to) {
        static Filter random(Selection selection, List<Line> lines, Random random) {
            int keys = random.nextInt(selection.by().size() + 1);
            int more = selection.by().size() - keys;
            List<Cell> some = cells(selection, lines, random);
            int froms = random.nextInt(more + 1);
            int tos = keys + froms == 0 ? 1 : random.nextInt(more + 1);
            List<Cell> other = cells(selection, lines, random);
            return new Filter(
                    selection,
                    some.subList(0, keys),
                    some.subList(keys, keys + froms),
                    other.subList(keys, keys + tos));
        }

        /** Mostly the keys of some record. A query cannot name the null of a JSON text. */
        private static List<Cell> cells(Selection selection, List<Line> lines, Random random) {
            Line model = lines.isEmpty() || random.nextInt(4) == 0 ? null : Seeds.oneOf(random, lines);
            List<Cell> cells = new ArrayList<>();
            for (Column column : selection.by()) {
                Cell cell = model == null ? selection.table().cell(column, random) : model.get(column);
                if (cell.isNull() && selection.table().syntax() == Table.Syntax.NDJSON) {
                    cell = column.domain().takesAnyText()
                            ? new Cell(0, column.domain().spell(0, random))
                            : new Cell(-1, "null");
                }
                cells.add(cell);
            }
            return cells;
        }

        Lookup lookup() {
            return new Lookup(texts(key), texts(from), texts(to));
        }

        private static List<String> texts(List<Cell> cells) {
            return cells.stream().map(Cell::text).toList();
        }

        boolean selects(Line line) {
            if (line.invalid()) {
                return key.isEmpty() && to.isEmpty();
            }
            return compare(line, 0, key, !from.isEmpty() || !to.isEmpty()) == 0
                    && compare(line, key.size(), from, false) >= 0
                    && (to.isEmpty() || compare(line, key.size(), to, false) < 0);
        }

        /** The last value stands for all its spellings, unless a further key is named. */
        private int compare(Line line, int firstKey, List<Cell> values, boolean further) {
            int order = 0;
            for (int index = 0; index < values.size() && order == 0; index++) {
                Column column = selection.by().get(firstKey + index);
                boolean spellings = selection.ordersSpellings(column) && (further || index < values.size() - 1);
                order = column.compare(line.get(column), values.get(index), spellings);
            }
            return order;
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAFilter(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        int count = Seeds.count(random);
        Selection selection = Selection.random(table, random, 1 + random.nextInt(3), count);
        List<Line> lines = selection.lines(random, count, 3000);
        List<Line> whole = selection.apply(lines);
        try (TestEngine test = new TestEngine(root, Seeds.settings(random));
                StoredResult stored = StoredResult.of(test.engine, selection.query(), table.text(lines))) {
            for (int round = 0; round < 12; round++) {
                Filter filter = Filter.random(selection, random.nextBoolean() ? lines : whole, random);
                long offset = Seeds.oneOf(random, 0, 0, 0, 1, random.nextInt(40));
                long limit = random.nextInt(3) == 0 ? random.nextInt(20) : LimitSpec.NO_LIMIT;
                String expected = table.text(whole.stream()
                        .filter(filter::selects)
                        .skip(offset)
                        .limit(limit)
                        .toList());
                stored.read(result -> TestEngine.assertPart(
                        result.page(stored.layout(), filter.lookup(), offset, limit),
                        expected,
                        random,
                        List.of(selection.query(), filter.lookup(), offset, limit)));
            }
        }
    }

    /** In this charset, each byte of these keys is one character. */
    @ParameterizedTest
    @EnumSource
    void findsWholeLines(Shape shape) throws IOException {
        Random random = Seeds.random(shape.ordinal());
        boolean descending = shape.ordinal() % 4 == 3;
        Order order = new Order(
                descending ? Order.By.LINE_DESC : Order.By.LINE,
                Keep.values()[shape.ordinal() % 3],
                LimitSpec.NO_LIMIT);
        Comparator<String> texts = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
        List<Row> rows = order.rows(shape, random, 4000, 2000).stream()
                .filter(row -> row.text().indexOf('\200') < 0)
                .toList();
        List<Row> whole = order.sort(rows);
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored =
                        StoredResult.of(test.engine, order.query() + "&charset=iso-8859-1", Row.join(rows))) {
            for (int round = 0; round < 10; round++) {
                String from = Seeds.oneOf(random, rows).text();
                String other = Seeds.oneOf(random, rows).text();
                String to = other.substring(0, Math.max(0, other.length() - random.nextInt(2)));
                TestEngine.assertSame(
                        stored.lookUp(from),
                        Row.join(whole.stream()
                                .filter(row -> row.text().equals(from))
                                .toList()),
                        from);
                List<Row> between = whole.stream()
                        .filter(row -> texts.compare(row.text(), from) >= 0 && texts.compare(row.text(), to) < 0)
                        .toList();
                TestEngine.assertSame(
                        stored.lookUp(new Lookup(List.of(), List.of(from), List.of(to))), Row.join(between), to);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "text:ignore-case", "text(fr)", "natural"})
    void aValueIsReadAsACellInTheResultsCharset(String type) throws IOException {
        String input = "k,n\né,1\ne,2\n\" é \",3\n\200,4\n,5\n\"e \n\",6\n\"e\n\",7\n";
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored =
                        StoredResult.of(test.engine, "format=csv&charset=windows-1252&by=k:" + type, input)) {
            assertThat(stored.lookUp(" é")).isEqualTo("k,n\né,1\n\" é \",3\n");
            assertThat(stored.lookUp("€")).isEqualTo("k,n\n\200,4\n");
            assertThat(stored.lookUp("")).isEqualTo("k,n\n,5\n");
            assertThat(stored.lookUp("e \n")).isEqualTo("k,n\n\"e \n\",6\n");
        }
    }

    @Test
    void anInferredNumberHasAllItsSpellingsUnlessAKeyFollows() throws IOException {
        String input = "a,b\n1,1\n1,5\n1.0,2\n1.0,6\n1.00,3\n1.00,7\n2,4\n";
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored = StoredResult.of(test.engine, "by=a,b&unique=true", input)) {
            List<String> key = List.of("1.0");
            assertThat(stored.lookUp("1.0")).isEqualTo(input.replace("2,4\n", ""));
            assertThat(stored.lookUp("1.0", "6")).isEqualTo("a,b\n1.0,6\n");
            assertThat(stored.lookUp(new Lookup(key, List.of("4"), List.of()))).isEqualTo("a,b\n1.0,6\n");
            assertThat(stored.lookUp(new Lookup(key, List.of(), List.of("4")))).isEqualTo("a,b\n1.0,2\n");
        }
    }

    @Test
    void aJsonNumberIsFoundBeforeAFurtherKeyWhetherOrNotItIsQuoted() throws IOException {
        String bare = "{\"a\":1.0,\"b\":1}\n";
        String quoted = "{\"a\":\"2\",\"b\":1}\n";
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored =
                        StoredResult.of(test.engine, "by=a:number:as-written,b&unique=true", quoted + bare)) {
            assertThat(stored.lookUp("1", "1")).isEqualTo(bare);
            assertThat(stored.lookUp("2", "1")).isEqualTo(quoted);
            assertThat(stored.lookUp(new Lookup(List.of("2"), List.of(), List.of("5"))))
                    .isEqualTo(quoted);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by=a:number                  | 1x    | which is not a number
            by=a:ip&invalid=last         | 1.2   | which is not an IP address
            by=a:time&invalid=drop       | 25:61 | which is not a time
            by=a:text&charset=iso-8859-1 | 語    | cannot be written in
            by=a                         | 1 2   | has only 1 key
            by=a&unique=b                | 1 2   | has only 1 key
            shuffle=1                    | 1     | no keys to look up
            """)
    void aBadValueIsABadParameter(String query, String key, String detail) throws IOException {
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored = StoredResult.of(test.engine, "format=csv&header=true&" + query, "a,b\n1,2\n")) {
            Problem problem = catchThrowableOfType(ProblemException.class, () -> stored.lookUp(key.split(" ", -1)))
                    .problem();
            assertThat(problem.code()).isEqualTo(ErrorCode.INVALID_PARAMETER);
            assertThat(problem.detail()).contains(detail);
        }
    }

    @Test
    void aWordIsNoBoundOfAnInferredNumber() throws IOException {
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored = StoredResult.of(test.engine, "by=a", "a\n1\n2\n")) {
            Lookup lookup = new Lookup(List.of(), List.of("yesterday"), List.of());
            assertThat(catchThrowableOfType(ProblemException.class, () -> stored.lookUp(lookup))
                            .problem()
                            .code())
                    .isEqualTo(ErrorCode.INVALID_PARAMETER);
        }
    }

    /** The input is in order, so no two runs overlap. */
    @Test
    void readsAFewBlocksOfOnlyTheRunThatHasTheKey() throws IOException {
        String padding = " " + "x".repeat(200) + "\n";
        String input =
                IntStream.range(0, 60_000).mapToObj(number -> number + padding).collect(Collectors.joining());
        int blockSize = 32 << 10;
        try (TestEngine test = new TestEngine(root, TestEngine.settings(6 << 20, 1, 64, blockSize));
                StoredResult stored = StoredResult.of(test.engine, "format=text&by=1:number", input)) {
            assertThat(stored.runs()).hasSizeGreaterThan(2);
            for (int key = 17; key < 60_000; key += 4999) {
                test.disk.written(FileKind.RUN).forEach(file -> file.bytesRead = 0);
                assertThat(stored.lookUp(Integer.toString(key))).isEqualTo(key + padding);
                // Opening a run reads its signature.
                assertThat(test.disk.written(FileKind.RUN))
                        .filteredOn(file -> file.bytesRead > Long.BYTES)
                        .singleElement()
                        .satisfies(file -> assertThat(file.bytesRead).isLessThan(6L * blockSize));
            }
        }
    }

    @Test
    void aRunStaysOpenForTheNextLookupUntilItIsDeleted() throws IOException {
        try (TestEngine test = new TestEngine(root, SMALL)) {
            try (StoredResult stored = StoredResult.of(test.engine, "format=text&by=:text", "a\nb\nc\n")) {
                for (int round = 0; round < 3; round++) {
                    assertThat(stored.lookUp("b")).isEqualTo("b\n");
                    assertThat(test.disk.openFiles()).isOne();
                }
                stored.read(_ -> assertThat(stored.lookUp("b")).isEqualTo("b\n"));
            }
            test.assertClean();
            StoredResult stored = StoredResult.of(test.engine, "format=text&by=:text", "a\nb\nc\n");
            stored.read(result -> {
                stored.close();
                ResultPart part = result.page(stored.layout(), new Lookup(List.of("b"), List.of(), List.of()), 0, 1);
                assertThat(TestEngine.text(part.whole())).isEqualTo("b\n");
            });
            test.assertClean();
        }
    }

    /** An interrupt closes the file that its thread reads. */
    @Test
    void anInterruptedLookupDoesNotHarmTheNext() throws IOException {
        try (TestEngine test = new TestEngine(root, SMALL);
                StoredResult stored = StoredResult.of(test.engine, "format=text&by=:text", "a\nb\nc\n")) {
            stored.read(result -> {
                Thread.currentThread().interrupt();
                Lookup lookup = new Lookup(List.of("b"), List.of(), List.of());
                assertThatThrownBy(() -> result.page(stored.layout(), lookup, 0, 1))
                        .isInstanceOf(ProblemException.class);
                assertThat(Thread.interrupted()).isTrue();
            });
            assertThat(stored.lookUp("b")).isEqualTo("b\n");
        }
    }
}
