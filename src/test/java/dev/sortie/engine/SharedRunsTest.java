package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Table.Line;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.record.format.OnInvalid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that one job takes over from others. */
@Timeout(60)
class SharedRunsTest {
    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(26);
    }

    /** The older runs are named twice, before and after the newer ones. */
    @ParameterizedTest
    @MethodSource("seeds")
    void shiftedRunsSortAsLaterParts(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        List<Table.Column> by = table.columns().subList(0, 1);
        String keep = Seeds.oneOf(random, List.of("first", "last", "3"));
        Selection selection =
                new Selection(table, by, by.subList(0, seed % 2), keep, OnInvalid.LAST, LimitSpec.NO_LIMIT);
        List<Line> older = selection.lines(random, 700, 100);
        List<Line> newer = selection.lines(random, 300, 100);
        List<Line> whole = selection.apply(
                Stream.of(older, newer, older).flatMap(List::stream).toList());
        try (TestEngine test = new TestEngine(root, Seeds.settings(random));
                StoredResult first = StoredResult.of(test.engine, selection.query(), table.text(older));
                StoredResult second = StoredResult.of(test.engine, selection.query(), table.text(newer))) {
            List<Run> runs = new ArrayList<>();
            first.runs().forEach(run -> runs.add(run.shifted(1).shifted(1)));
            second.runs().forEach(run -> runs.add(run.shifted(1)));
            runs.addAll(first.runs());
            int offset = random.nextInt(whole.size());
            String expected = table.text(whole.subList(offset, whole.size()));
            new StoredResult(test.engine, runs, first.layout(), first.limitSpec())
                    .read(result -> TestEngine.assertPart(
                            result.page(offset, LimitSpec.NO_LIMIT), expected, random, selection.query()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100, 10_000})
    void aChainOfIncrementsKeepsFewRunsAndRewritesLittle(int spread) {
        Random random = Seeds.random(spread);
        long small = 64 << 20;
        MergeLimit limit = new MergeLimit(512, small).tiered(small);
        Run base = runOf(1L << 30);
        List<Run> runs = new ArrayList<>(List.of(base));
        long added = 0;
        long rewritten = 0;
        for (int increment = 0; increment < 1000; increment++) {
            runs.add(runOf((long) (1000 * Math.pow(spread, random.nextDouble()))));
            added += runs.getLast().fileSize();
            while (limit.isExceededBy(runs)) {
                List<Run> inputs = limit.nextMerge(runs);
                assertThat(inputs).hasSizeGreaterThan(1).allMatch(run -> run.fileSize() < small);
                long size = inputs.stream().mapToLong(Run::fileSize).sum();
                rewritten += size;
                runs.removeAll(inputs);
                runs.add(runOf(size));
            }
            assertThat(runs.stream().filter(run -> run.fileSize() < small)).hasSizeLessThan(25);
        }
        assertThat(runs).contains(base);
        assertThat(rewritten).as("at most log2(1000) times what was added").isLessThan(10 * added);
    }

    private static Run runOf(long size) {
        return new Run(UUID.randomUUID(), new RunOffset(1, size, size), 1, 1024, null, 0);
    }
}
