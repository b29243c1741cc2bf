package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.storage.Storage;
import dev.sortie.io.LocalDisk;
import dev.sortie.job.execution.ExecutionSettings;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.memory.MemoryBudget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** Every release must open the data directories in {@code stored}. They are never made again, only added to. */
class StoredFormatTest {
    /** Before the stored jobs expire. */
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2027-01-04T12:00:00Z"), ZoneOffset.UTC);

    @Test
    void opensFormatOne(@TempDir Path directory) throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/stored/format-1"), directory);
        EngineSettings settings = EngineSettings.derive(16L << 20, 1, null, null);
        try (Storage storage = new Storage(new LocalDisk(), List.of(directory), null)) {
            Engine engine =
                    new Engine(settings, new MemoryBudget(settings.memory(), Duration.ZERO), storage, Long.MAX_VALUE);
            Cluster cluster =
                    new Cluster(null, engine, Stores.NONE, ExecutionSettings.DEFAULT, CLOCK, (reason, cause) -> {
                        throw new AssertionError(reason, cause);
                    });
            cluster.start();
            try (Jobs jobs =
                    new Jobs(cluster.jobContext(), new JobRequest.Ttl(Duration.ofDays(1), Duration.ofDays(1)), null)) {
                assertThat(jobs.list("", "", null, null, 10).stream()
                                .map(status -> status.manifest().job().name().id()))
                        .containsExactlyInAnyOrder("text", "latest", "open");
                assertThat(result(jobs, "text")).isEqualTo("apple\nfig\npear\n");
                assertThat(result(jobs, "latest")).isEqualTo("user;rev\r\nu1;4\r\nu2;6\r\n");
                jobs.addPart(TestReplica.name("open"), 2, TestReplica.body("""
                        {"at":"2026-03-02T11:00:00+01:00","n":1.50,"s":"a"}
                        {"at":"2026-03-01","n":-3,"s":"a"}
                        """));
                assertThat(result(jobs, "open")).isEqualTo("""
                        {"at":"2026-03-01","n":-2,"s":"a"}
                        {"at":"2026-03-01","n":-3,"s":"a"}
                        {"at":"2026-03-02T11:00:00+01:00","n":1.50,"s":"a"}
                        {"at":"2026-03-02T10:00:00Z","n":1.5,"s":"b"}
                        """);
            } finally {
                cluster.stop(Duration.ZERO);
            }
        }
    }

    private static String result(Jobs jobs, String id) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JobResult result = jobs.open(TestReplica.name(id), "")) {
            result.merged().page(0, LimitSpec.NO_LIMIT).whole().writeTo(Channels.newChannel(bytes)::write);
        }
        return bytes.toString(UTF_8);
    }
}
