package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.io.store.FileInfo;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.execution.ExecutionSettings;
import dev.sortie.job.model.JobState;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.store.Stores;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.WatchedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Jobs wait for one of {@code max-running-jobs} places, oldest first. */
@Timeout(60)
class JobQueueTest {
    /** A job cannot open its file until its gate is open. */
    private final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();

    @TempDir
    Path root;

    private CountDownLatch gate(String id) {
        return gates.computeIfAbsent(id, _ -> new CountDownLatch(1));
    }

    @Test
    void jobsStartInOrderAsOthersEndAreDeletedOrExpire() throws IOException {
        Path lake = root.resolve("lake");
        WatchedStore.Watcher gated = (step, arguments) -> {
            if (step.equals("before open")) {
                gate(((FileInfo) arguments[0]).path()).await();
            }
        };
        Stores stores = WatchedStore.lake(lake, gated, (_, _) -> {});
        try (TestReplica replica = new TestReplica(root, stores, new ExecutionSettings(2, null, null))) {
            for (String id : List.of("a", "b", "c", "d", "e", "f", "g")) {
                Files.writeString(lake.resolve(id), "2\n1\n");
                Parameters query = new Parameters(ExpectedOutput.parse("input=lake/" + id + "&output=lake/out/" + id));
                replica.jobs.submit("", id, replica.jobs.parse(query), TestReplica.body(""));
            }
            awaitRunning(replica, "a", "b");
            gate("b").countDown();
            awaitRunning(replica, "a", "c");
            assertThat(replica.find("d").state()).isEqualTo(JobState.QUEUED);

            replica.jobs.delete(replica.find("d"));
            expire(replica, "e");
            expire(replica, "a");
            gate("a").countDown();
            awaitRunning(replica, "c", "f");
            assertThat(replica.find("g").state()).isEqualTo(JobState.QUEUED);

            List.of("c", "f", "g").forEach(id -> gate(id).countDown());
            TestReplica.waitUntil(
                    () -> replica.state().read(jobs -> jobs.executing().isEmpty()));
            assertThat(Stream.of("a", "d", "e").map(replica::find)).containsOnlyNulls();
            assertThat(lake.resolve("out").toFile().list()).containsExactlyInAnyOrder("b", "c", "f", "g");
            assertThat(ExpectedOutput.everythingIn(lake)).noneMatch(name -> name.contains(".sortie"));
            assertThat(lake.resolve("out/g")).hasContent("1\n2\n");
            replica.awaitTidy();
        }
    }

    private static void expire(TestReplica replica, String id) {
        replica.jobs.setTtl(replica.find(id), Duration.ZERO);
        assertThat(replica.jobs.find(TestReplica.name(id))).isEmpty();
    }

    private static void awaitRunning(TestReplica replica, String... ids) {
        TestReplica.waitUntil(() -> replica.state().read(JobTable::executing).stream()
                .filter(job -> job.state() != JobState.QUEUED)
                .map(job -> job.job().name().id())
                .toList()
                .equals(List.of(ids)));
    }
}
