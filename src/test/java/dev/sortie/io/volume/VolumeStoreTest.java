package dev.sortie.io.volume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.io.store.Glob;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeStoreTest {
    @TempDir
    Path root;

    @Test
    void aPatternFailsOnWhatMayBeADirectoryButCannotBeRead() throws IOException {
        Files.writeString(Files.createDirectories(root.resolve("raw/a")).resolve("x.csv"), "1\n");
        Files.createSymbolicLink(root.resolve("raw/b"), root.resolve("unmounted"));
        VolumeStore store = new VolumeStore(root, path -> "lake/" + path, new Metrics());

        assertThatThrownBy(() -> store.forEachMatch(new Glob("raw/*/x.csv"), _ -> {}))
                .isInstanceOfSatisfying(
                        ProblemException.class,
                        e -> assertThat(e.problem().file()).isEqualTo("lake/raw/b"));
    }
}
