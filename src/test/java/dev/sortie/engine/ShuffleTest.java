package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.engine.Table.Line;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A shuffle is uniform, and depends only on the seed and on each record's place. */
@Timeout(60)
class ShuffleTest {
    private static final EngineSettings SMALL = TestEngine.settings(1 << 20, 1, 4, 1024);

    @TempDir
    static Path root;

    static IntStream seeds() {
        return Seeds.upTo(39);
    }

    /** The JDK's {@link SplittableRandom} is an independent SplitMix64. */
    private static <T> List<T> shuffled(long seed, List<List<T>> files) {
        SplittableRandom fileSeeds = new SplittableRandom(new SplittableRandom(seed).nextLong());
        Map<Long, T> byKey = new TreeMap<>();
        for (List<T> file : files) {
            SplittableRandom keys = new SplittableRandom(fileSeeds.nextLong());
            file.forEach(record -> byKey.put(keys.nextLong() >>> 1, record));
        }
        return List.copyOf(byKey.values());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheFormulaUnderAnySettings(int seed) throws IOException {
        Random random = Seeds.random(seed);
        Table table = Table.random(seed, random);
        int count = Seeds.count(random);
        Selection selection = Selection.random(table, random, 0, count);
        List<Line> lines = selection.lines(random, count, 3000);
        int cut = random.nextInt(count + 1);
        List<List<Line>> files = random.nextBoolean()
                ? List.of(lines)
                : List.of(lines.subList(0, cut), List.of(), lines.subList(cut, count));
        long shuffle = random.nextLong(1_000_000_000_000_000_000L);
        List<Line> order = Stream.concat(
                        shuffled(shuffle, files).stream().filter(line -> !line.invalid()),
                        lines.stream().filter(Line::invalid))
                .toList();
        String query = selection.query() + "&shuffle=" + shuffle;
        for (int round = 0; round < 2; round++) {
            try (TestEngine test = new TestEngine(root, Seeds.settingsForSeveralInputs(random))) {
                String text = test.sortAll(
                                query, files.stream().map(table::text).toList())
                        .text();
                TestEngine.assertSame(text, table.text(selection.apply(order)), query);
            }
        }
    }

    /** Users rely on a seed to give the same order in every release. */
    @Test
    void theOrderOfASeedIsFixedWhateverTheRecords() throws IOException {
        try (TestEngine test = new TestEngine(root, SMALL)) {
            assertThat(test.sort("shuffle=42", "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")
                            .text()
                            .replace("\n", ""))
                    .isEqualTo("6257094381");
            assertThat(test.sort("shuffle=42", "a\nbb\nc\nddd\ne\nf\ng\nh\ni\nj")
                            .text()
                            .replace("\n", ""))
                    .isEqualTo("gcfhajedddibb");
        }
    }

    @Test
    void aBlankLineOfTextIsARecord() throws IOException {
        List<String> lines = List.of("a\n", "\n", "b\n", "\n", "c\n", "d\n");
        try (TestEngine test = new TestEngine(root, SMALL)) {
            assertThat(test.sort("shuffle=7", String.join("", lines)).text())
                    .isEqualTo(String.join("", shuffled(7, List.of(lines))));
        }
    }

    @Test
    void allOrdersOfFiveRecordsAreEquallyLikely() throws IOException {
        int expected = 25;
        Map<String, Integer> counts = new HashMap<>();
        try (TestEngine test = new TestEngine(root, SMALL)) {
            for (int seed = 0; seed < 120 * expected; seed++) {
                counts.merge(
                        test.sort("format=text&shuffle=" + seed, "a\nb\nc\nd\ne\n")
                                .text(),
                        1,
                        Integer::sum);
            }
        }
        double chiSquared = counts.values().stream()
                .mapToDouble(count -> Math.pow(count - expected, 2) / expected)
                .sum();
        assertThat(counts).hasSize(120);
        // With 119 degrees of freedom, about 0.1% of the distribution lies beyond each bound.
        assertThat(chiSquared).isBetween(77.0, 172.4);
    }
}
