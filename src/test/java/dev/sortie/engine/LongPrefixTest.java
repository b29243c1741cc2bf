package dev.sortie.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys that begin in one of a few long ways, which the in-memory sort ranks before it starts. */
class LongPrefixTest {
    @TempDir
    Path root;

    /** The hostile input shows the sample only a few prefixes, and has too many between the sampled places. */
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
        try (Rig rig = new Rig(root, Rig.settings(64 << 20, threads, 8, 4096))) {
            Rig.assertSame(
                    rig.sort("format=text", String.join("\n", lines) + "\n").text(),
                    lines.stream().sorted().collect(Collectors.joining("\n", "", "\n")),
                    threads);
        }
    }
}
