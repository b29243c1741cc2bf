package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.limit.LimitSpec.Keep;
import dev.sortie.engine.merge.LocalRuns;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pages, shards and byte ranges of a merged result are slices of the whole. */
@Timeout(60)
class MergedResultTest {
    private static final String HEADER = "text\tnumber\tindex\n";

    private static final String FOOTER = "the end\n";

    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(44);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void partsAreSlicesOfTheWhole(int seed) throws IOException {
        Random random = Seeds.random(seed);
        int count = List.of(random.nextInt(3), 200, 2000, 2000, 2000).get(random.nextInt(5));
        Order order = new Order(
                random.nextBoolean() ? Order.By.TEXT : Order.By.TEXT_THEN_NUMBER,
                Keep.values()[Math.max(0, seed % 4 - 1)],
                random.nextInt(3) == 0 ? random.nextInt(count + 2) : LimitSpec.NO_LIMIT);
        EngineSettings settings =
                TestEngine.settings(128 << 10, 1 + seed % 3, 2 + random.nextInt(8), 1 << random.nextInt(12));
        List<Row> rows = order.rows(Shape.values()[seed % Shape.values().length], random, count, 2000);
        SortRequest request = TestEngine.request(order.query() + "&header=true");
        try (TestEngine testEngine = new TestEngine(root, settings)) {
            List<Run> runs;
            Layout layout;
            try (InputReader inputReader = testEngine.engine.admit(
                            TestEngine.body(HEADER + Row.join(rows)), request.options(), new InputPart.Whole());
                    ExternalSort sort =
                            new ExternalSort(testEngine.engine, inputReader.records(), request.limitSpec(), _ -> {})) {
                sort.read(0);
                runs = sort.toRuns().handOver();
                layout = inputReader.records().layout();
            }
            try (LocalRuns open = testEngine.engine.open(runs)) {
                runs.forEach(run -> testEngine.engine.storage().delete(FileKind.RUN, run.id()));
                MergedResult result = new MergedResult(
                        open, new UnsortedLines("", FOOTER, 1).under(layout.header()), request.limitSpec());
                List<Row> sorted = order.sort(rows);
                checkPages(result, sorted, random);
                checkShards(result, sorted, order, random);
                checkRanges(result.page(0, LimitSpec.NO_LIMIT), HEADER + Row.join(sorted) + FOOTER, random);
            }
        }
    }

    private static void checkPages(MergedResult result, List<Row> sorted, Random random) throws IOException {
        int size = sorted.size();
        for (long offset : new long[] {0, random.nextInt(size + 1), Math.max(0, size - 1), size, size + 5}) {
            for (long count : new long[] {0, 1, random.nextInt(size + 2), LimitSpec.NO_LIMIT}) {
                List<Row> page = sorted.stream().skip(offset).limit(count).toList();
                ResultPart excerpt = result.page(offset, count);
                Result whole = excerpt.whole();
                TestEngine.assertSame(
                        TestEngine.text(whole), HEADER + Row.join(page) + FOOTER, count + " records from " + offset);
                assertThat(whole.records().orElse((long) page.size())).isEqualTo(page.size());
                if (random.nextInt(8) == 0) {
                    checkRanges(excerpt, HEADER + Row.join(page) + FOOTER, random);
                }
            }
        }
    }

    private static void checkShards(MergedResult result, List<Row> sorted, Order order, Random random)
            throws IOException {
        String whole = HEADER + Row.join(sorted) + FOOTER;
        int longest = sorted.stream().mapToInt(row -> row.line().length()).max().orElse(0);
        for (int count : new int[] {1, 2 + random.nextInt(8)}) {
            StringBuilder joined = new StringBuilder();
            for (int index = 0; index < count; index++) {
                ResultPart shard = result.shard(index, count);
                String text = TestEngine.text(shard.whole());
                joined.append(text);
                if (order.keep() == Keep.ALL) {
                    assertThat(text.length())
                            .isLessThanOrEqualTo(whole.length() / count + longest + HEADER.length() + FOOTER.length());
                }
                if (index == count / 2) {
                    checkRanges(shard, text, random);
                }
            }
            TestEngine.assertSame(joined.toString(), whole, count + " shards");
        }
    }

    private static void checkRanges(ResultPart excerpt, String whole, Random random) throws IOException {
        int length = whole.length();
        assertThat(excerpt.length()).isEqualTo(length);
        int somewhere = random.nextInt(length + 1);
        for (int from : new int[] {
            3, HEADER.length(), somewhere, whole.indexOf('\n', somewhere) + 1, length - FOOTER.length(), length - 1
        }) {
            if (from >= 0 && from < length) {
                for (int to : new int[] {from + 1, random.nextBoolean() ? length : random.nextInt(from, length) + 1}) {
                    TestEngine.assertSame(
                            TestEngine.text(excerpt.range(from, to)), whole.substring(from, to), from + " to " + to);
                }
            }
        }
    }
}
