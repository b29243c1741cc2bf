package dev.sortie.server.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.storage.Storage;
import dev.sortie.runtime.memory.MemoryBudget;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The warm-up when there are too few resources for a large sort. */
class WarmUpTest {
    @Test
    void aRefusalDoesNotStopTheStart(@TempDir Path directory) {
        MemoryBudget tooSmall = new MemoryBudget(1 << 10, Duration.ZERO);
        Engine engine = new Engine(
                EngineSettings.derive(16L << 20, 2, null, null), tooSmall, new Storage(directory), Long.MAX_VALUE);
        assertThatCode(() -> WarmUp.run(engine)).doesNotThrowAnyException();
        assertThat(tooSmall.used()).isZero();
    }
}
