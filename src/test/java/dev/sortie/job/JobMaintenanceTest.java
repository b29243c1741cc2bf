package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.engine.storage.DiskQuota;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.JobState;
import dev.sortie.job.request.Parameters;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What happens to jobs without a request: expiry, the limit on failures, and compactions that fail. */
@Timeout(60)
class JobMaintenanceTest {
    @TempDir
    Path root;

    @Test
    void keepsOnlyTheNewestFailures() throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            for (int index = 0; index < 1002; index++) {
                String id = "j" + index;
                assertThatThrownBy(() -> machine.submit(id, "x".repeat(5000))).isInstanceOf(ProblemException.class);
            }
            assertThat(machine.jobs.list("", "", null, null, 2000))
                    .hasSize(1000)
                    .map(status -> status.manifest().job().name().id())
                    .startsWith("j1001")
                    .endsWith("j2");
        }
    }

    @Test
    void refusesJobsBeforeTheCatalogOutgrowsTheHeap() throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            Catalog withSmallHeap = new Catalog(null, machine.state(), Duration.ZERO, 12_000);
            machine.submit("a", "x\n");
            machine.submit("b", "x\n");
            withSmallHeap.checkRoom();
            machine.submit("c", "x\n");
            assertThatThrownBy(withSmallHeap::checkRoom).hasMessage("TOO_MANY_JOBS");
        }
    }

    @Test
    void expiredJobsLeaveNothingBehind() throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            for (int index = 0; index < 300; index++) {
                machine.submit("j" + index, "x\n");
            }
            machine.clock = Clock.offset(machine.clock, Duration.ofDays(1));
            machine.restart();
            machine.jobs.start();
            TestReplica.waitUntil(() -> machine.state().read(jobs -> jobs.all().isEmpty()));
            machine.awaitTidy();
            assertThat(machine.files()).isEmpty();
            assertThat(machine.state().snapshot())
                    .as("the snapshot has only its head")
                    .hasSize(1);
        }
    }

    @Test
    void aJobWhoseCompactionFailsStaysSortingUntilOneSucceeds() throws IOException {
        String part = "b\na\n";
        try (TestReplica machine = new TestReplica(root)) {
            machine.submitForParts("job", 3);
            machine.jobs.addPart(TestReplica.name("job"), 1, TestReplica.body(part));
            machine.jobs.addPart(TestReplica.name("job"), 2, TestReplica.body(part));
            List<Path> runs = machine.files();
            List<byte[]> whole = new ArrayList<>();
            for (Path run : runs) {
                whole.add(Files.readAllBytes(run));
                Files.write(run, new byte[whole.getLast().length]);
            }
            machine.jobs.addPart(TestReplica.name("job"), 3, TestReplica.body(part));

            assertThatThrownBy(() -> machine.read("job", part.repeat(3)))
                    .isInstanceOfSatisfying(
                            ProblemException.class,
                            e -> assertThat(e.problem().detail()).contains("damaged"));
            assertThat(machine.find("job").state()).isEqualTo(JobState.SORTING);
            assertThat(machine.find("job").problem().detail()).contains("damaged");

            for (int index = 0; index < runs.size(); index++) {
                Files.write(runs.get(index), whole.get(index));
            }
            machine.jobs.start();
            TestReplica.waitUntil(() -> machine.find("job").state() == JobState.SUCCEEDED);
            assertThat(machine.find("job").problem()).isNull();
            assertThat(machine.find("job").contents().runs()).hasSize(2);
            machine.read("job", part.repeat(3));
        }
    }

    @Test
    void theRetryOfACompactionChecksTheOwnersQuota() throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            JobName name = new JobName("team", "job");
            JobRequest request = machine.jobs.parse(new Parameters(Map.of("parts", List.of("3"))));
            machine.jobs.submit(name.owner(), name.id(), request, TestReplica.body(""));
            machine.jobs.addPart(name, 1, TestReplica.body("b\n"));
            machine.jobs.addPart(name, 2, TestReplica.body("a\n"));
            for (Path run : machine.files()) {
                Files.write(run, new byte[(int) Files.size(run)]);
            }
            machine.jobs.addPart(name, 3, TestReplica.body("c\n"));
            TestReplica.waitUntil(() -> machine.jobs.get(name).problem() != null);

            List<String> checked = new CopyOnWriteArrayList<>();
            machine.engine.storage().quota().limitCallers(new DiskQuota.CallerLimit() {
                @Override
                public void checkHere(String caller, long bytes) {
                    checked.add(caller);
                }
            });
            machine.jobs.start();
            TestReplica.waitUntil(() -> !checked.isEmpty());
            assertThat(checked).containsOnly("team");
        }
    }
}
