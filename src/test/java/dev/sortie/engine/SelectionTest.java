package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.engine.Table.Line;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code unique}, {@code keep}, {@code invalid} and {@code limit} select what a naive computation does. */
@Timeout(60)
class SelectionTest {
    private static final EngineSettings SMALL = TestEngine.settings(1 << 20, 2, 4, 1024);

    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(78);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aSortAgreesWithTheOracle(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        int count = Seeds.count(random);
        Selection selection = Selection.random(table, random, 1 + random.nextInt(3), count);
        List<Line> lines = selection.lines(random, count, 3000);
        List<Line> kept = selection.apply(lines);
        String expected = table.text(kept);
        try (TestEngine test = new TestEngine(root, Seeds.settings(random))) {
            test.engine.sort(
                    TestEngine.request(selection.query()), TestEngine.body(table.text(lines)), (_, read, result) -> {
                        TestEngine.assertSame(TestEngine.text(result), expected, selection.query());
                        assertThat(read.records()).isEqualTo(count);
                        assertThat(read.invalidRecords())
                                .isEqualTo(lines.stream().filter(Line::invalid).count());
                        if (selection.unique().isEmpty() || result.length().isPresent()) {
                            assertThat(result.length()).contains((long) expected.length());
                            assertThat(result.records()).contains((long) kept.size());
                        }
                    });
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void pagesShardsAndRangesAgreeWithTheOracle(int seed) throws IOException {
        Random random = Seeds.random(~seed);
        Table table = Table.random(seed, random);
        int count = Seeds.count(random);
        Selection selection = Selection.random(table, random, 1 + random.nextInt(3), count);
        List<Line> lines = selection.lines(random, count, 3000);
        List<Line> kept = selection.apply(lines);
        int offset = random.nextInt(kept.size() + 2);
        int limit = random.nextInt(kept.size() + 2);
        int shards = 1 + random.nextInt(6);
        try (TestEngine test = new TestEngine(root, Seeds.settings(random));
                StoredResult stored = StoredResult.of(test.engine, selection.query(), table.text(lines))) {
            String page = table.text(kept.stream().skip(offset).limit(limit).toList());
            stored.read(result -> TestEngine.assertPart(result.page(offset, limit), page, random, selection.query()));
            StringBuilder text = new StringBuilder();
            stored.read(result -> {
                for (int shard = 0; shard < shards; shard++) {
                    text.append(TestEngine.text(result.shard(shard, shards).whole()));
                }
            });
            TestEngine.assertSame(text.toString(), table.text(kept), selection.query());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by=v                             | v:number                 |                       | 2 3 1 4
            by=v&unique=true                 | v:number:as-written      | v:number:as-written   | 3 2 1
            by=v:number&unique=true          | v:number                 | v:number              | 2 1
            by=v:number:as-written&unique=v  | v:number:as-written      | v:number:as-written   | 3 2 1
            by=v:number:as-written           | v:number                 |                       | 2 3 1 4
            by=v:desc,n&unique=v&keep=last   | v:number:desc:as-written,n:number | v:number:desc:as-written | 4 2 3
            by=n:desc&unique=v               | n:number:desc            | v:number:as-written   | 4 3 2
            by=n:desc&unique=v:number        | n:number:desc            | v:number              | 4 3
            by=v&unique=v:number             | v:number                 | v:number              | 2 1
            by=n,v&unique=t                  | n:number,v:number        | t:text                | 1 2 3
            by=n&unique=t:ignore-case&keep=2 | n:number                 | t:text:ignore-case    | 1 2 3
            """)
    void theOrderSaysWhetherSpellingsAreOneValue(String query, String order, @Nullable String unique, String numbers)
            throws IOException {
        List<String> rows = List.of("n,v,t\n", "1,2,a\n", "2,1.00,A\n", "3,1.0,b\n", "4,2,a\n");
        String expected = Stream.of(("0 " + numbers).split(" "))
                .map(number -> rows.get(Integer.parseInt(number)))
                .collect(Collectors.joining());
        try (TestEngine test = new TestEngine(root, SMALL)) {
            test.engine.sort(TestEngine.request(query), TestEngine.body(String.join("", rows)), (layout, _, result) -> {
                assertThat(layout.order()).isEqualTo(order);
                assertThat(layout.unique()).isEqualTo(unique);
                assertThat(TestEngine.text(result)).isEqualTo(expected);
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by=a,b&unique=b,a                  | 2 | false
            by=a,b&unique=a                    | 1 | false
            by=a:number:desc,b&unique=a        | 1 | false
            by=a:number:desc&unique=a:number   | 1 | false
            by=a,b&unique=true                 | 2 | false
            by=a&unique=false                  | 0 | false
            by=a,b&unique=b                    | 1 | true
            by=a&unique=a,b                    | 2 | true
            by=a:number&unique=a:text          | 1 | true
            by=a&unique=a:ignore-case          | 1 | true
            shuffle=1&unique=true              | 1 | true
            """)
    void onlyOtherFieldsTakeASecondSort(String query, int uniqueKeys, boolean resorts) {
        ReadOptions options = TestEngine.request(query).options();
        assertThat(options.uniqueKeys()).isEqualTo(uniqueKeys);
        assertThat(options.needsSecondSort()).isEqualTo(resorts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shuffle=1&by=a                       | takes the place of by
            shuffle=1&merge=true                 | shuffle has none
            shuffle=-1                           | a whole number from 0
            shuffle=1000000000000000000          | at most 18 digits
            by=:shuffle(1)                       | A shuffle is no key
            by=a&unique=a:shuffle(1)             | A shuffle is no key
            by=a&unique=a&keep=0                 | a whole number from 1
            by=a&unique=a&keep=all               | first, last or
            by=a&keep=2                          | Add unique
            by=a&unique=false&keep=2             | Add unique
            by=a&invalid=skip                    | one of fail, last, drop
            by=a&merge=yes                       | one of true, false
            """)
    void badParametersAreRefused(String query, String detail) {
        Problem problem = catchThrowableOfType(ProblemException.class, () -> TestEngine.request(query))
                .problem();
        assertThat(problem.code()).isEqualTo(ErrorCode.INVALID_PARAMETER);
        assertThat(problem.detail()).contains(detail);
    }
}
