package dev.sortie.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys with a few long common prefixes, which exercise prefix ranking and deferred ties. */
class LongPrefixTest {
    @TempDir
    Path root;

    /** A deferred tie may hold several groups, or a group several ties. Workers must split neither. */
    @ParameterizedTest
    @CsvSource({"'', first", "'', last", "-and-a-long-way-further, first", "-and-a-long-way-further, last"})
    void keepsOneOfEachGroupAmongTies(String middle, String keep) throws IOException {
        Random random = new Random(1);
        Map<String, TreeSet<String>> groups = new TreeMap<>();
        StringBuilder input = new StringBuilder();
        for (int index = 100_000; index < 200_000; index++) {
            String group = random.nextInt(100, 400) + middle + random.nextInt(10);
            String line = group + " " + random.nextInt(3) + "-of-some-length-" + random.nextInt(3) + " " + index + "\n";
            groups.computeIfAbsent(group, _ -> new TreeSet<>()).add(line);
            input.append(line);
        }
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(32 << 20, 3, 8, 4096))) {
            TestEngine.assertSame(
                    testEngine
                            .sort("format=text&by=1:text,2:text&unique=1&keep=" + keep, input.toString())
                            .text(),
                    groups.values().stream()
                            .map(keep.equals("first") ? TreeSet::first : TreeSet::last)
                            .collect(Collectors.joining()),
                    keep);
        }
    }

    /** The hostile input has few prefixes at the sampled positions, and too many to rank between them. */
    @ParameterizedTest
    @CsvSource({"1, false", "3, false", "2, true"})
    void sortsLikeANaiveSort(int threads, boolean hostile) throws IOException {
        Random random = new Random(threads);
        List<String> lines = new ArrayList<>();
        for (int index = 0; index < 1 << 17; index++) {
            boolean sampled = index % 256 == 0;
            int fork = random.nextInt(hostile && !sampled ? 1 << 20 : 4);
            String line = "https://" + random.nextInt(3) + ".example.org/" + fork + "/catalogue/" + random.nextInt(2)
                    + "/a/long/way/down/the/tree/".repeat(1 + fork % 2) + random.nextInt(1000);
            lines.add(!sampled && random.nextInt(50) == 0 ? line.substring(0, random.nextInt(line.length())) : line);
        }
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(64 << 20, threads, 8, 4096))) {
            TestEngine.assertSame(
                    testEngine
                            .sort("format=text", String.join("\n", lines) + "\n")
                            .text(),
                    lines.stream().sorted().collect(Collectors.joining("\n", "", "\n")),
                    threads);
        }
    }
}
