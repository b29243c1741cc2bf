package dev.sortie.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** If the sample holds only placeholders, inference reads on to the first real values. */
class PlaceholderSampleTest {
    @ParameterizedTest
    @ValueSource(strings = {"?", "\\N", "pending"})
    void numbersAfterTheSampleDecideTheType(String placeholder, @TempDir Path root) throws IOException {
        String placeholders = (placeholder + "\n").repeat(3000);
        try (TestEngine testEngine = new TestEngine(root, TestEngine.settings(16 << 20, 2, 8, 4096))) {
            assertThat(testEngine
                            .sort("by=v", "v\n" + placeholders + "100\n9\n")
                            .text())
                    .isEqualTo("v\n9\n100\n" + placeholders);
        }
    }
}
