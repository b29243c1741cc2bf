package dev.sortie.job.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.engine.run.Run;
import dev.sortie.engine.storage.FileKind;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.TaskId;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.testing.Events;
import dev.sortie.testing.ExpectedOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills, pauses, deletions and changes of the input between any two steps of a job. */
@Timeout(300)
class TaskFaultsTest {
    /** A longer hunt is {@code -Dseeds=1000}. */
    private static final int SEEDS = Integer.getInteger("seeds", 6);

    private static final Events EVENTS = Events.random(64, 1, true);
    private static final String FILES = "by=n&split-records=15&input=lake/in/&output=lake/out/sorted/";
    private static final String ONE_FILE = "by=n&input=lake/in/&output=lake/out/sorted";
    private static final int REPLICAS = 5;

    @AutoClose
    private SimulatedCluster cluster;

    private Path out;
    private int depth;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        cluster = new SimulatedCluster(root, REPLICAS, 1000);
        out = cluster.lake.resolve("out");
        EVENTS.writeTo(cluster.lake.resolve("in"), 8);
    }

    @Test
    void succeedsThroughKillsPausesLostRunsAndSnapshots() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            String query = List.of(FILES, FILES + "&split-by=n", ONE_FILE).get(seed % 3);
            cluster.submit(query);
            if (seed % 2 == 1 && !query.equals(ONE_FILE)) {
                Files.createDirectory(out.resolve("sorted"));
            }
            cluster.onStep = step -> disturb(step, random);
            assertThat(cluster.finish(random).problem()).as("seed %d", seed).isNull();
            assertSucceeded(query);
        }
    }

    private void disturb(String step, Random random) {
        // The steps of the commit are few, and so are hit more often.
        boolean commits = cluster.manifest().execution().isWritten();
        switch (random.nextInt(commits ? 12 : 80)) {
            case 0 -> cluster.kill();
            case 1 -> cluster.loseRunsOf(random.nextInt(REPLICAS), false);
            case 2, 3 -> cluster.restoreSnapshot();
            case 4, 5 -> {
                // A plan task that is late with this call removes its hidden directory only if it is not killed too.
                if (depth < 2 && !step.equals("before prepare")) {
                    pause(random.nextBoolean(), random.nextInt(12), random);
                }
            }
            default -> {}
        }
    }

    /** Has other tasks run, while the one that has called stands still. */
    private void pause(boolean takenForLost, int tasks, Random random) {
        depth++;
        cluster.abandon(_ -> takenForLost);
        for (int left = tasks; left > 0 && cluster.runAny(random); ) {
            left--;
        }
        depth--;
    }

    private void assertSucceeded(String query) throws IOException {
        assertThat(cluster.manifest().problem()).isNull();
        assertThat(cluster.manifest().state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(cluster.manifest().contents().inputStats().records())
                .isEqualTo(EVENTS.all().size());
        assertPublished(query);
    }

    private void assertPublished(String query) throws IOException {
        new ExpectedOutput(EVENTS, query).verify(out.resolve("sorted"));
        assertThat(ExpectedOutput.everythingIn(out)).noneMatch(name -> name.contains(".sortie"));
        assertThat(cluster.state.<Long>read(jobs -> jobs.countRuns(_ -> true))).isZero();
    }

    /** Runs a job, and calls {@code action} the first time that it reaches {@code step}. */
    private void runWith(String query, Predicate<String> step, IORunnable action) throws IOException {
        cluster.submit(query);
        AtomicBoolean reached = new AtomicBoolean();
        cluster.onStep = name -> {
            if (step.test(name) && !reached.getAndSet(true)) {
                action.run();
            }
        };
        cluster.finish(new Random(0));
        assertThat(reached).isTrue();
    }

    @Test
    void aReplicaThatIsLateToBeginTheCommitDoesNotTakeThePublishedFilesForAnothers() throws IOException {
        runWith(FILES, "before BeginTask commit"::equals, () -> {
            IOConsumer<String> before = cluster.onStep;
            cluster.onStep = step -> {
                if (step.equals("after publish")) {
                    cluster.onStep = before;
                    cluster.kill();
                }
            };
            cluster.runAny(new Random(0));
        });
        assertSucceeded(FILES);
    }

    @Test
    void aPlanTaskThatOutlivesItsJobLeavesNothing() throws IOException {
        runWith(FILES, "before prepare"::equals, () -> pause(true, Integer.MAX_VALUE, new Random(0)));
        assertSucceeded(FILES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "after FinishTask",
                "after BeginTask sort",
                "after BeginTask partition",
                "after create",
                "after sync",
                "before BeginTask commit"
            })
    void aDeletedJobLeavesNothing(String step) throws IOException {
        runWith(FILES, step::equals, () -> cluster.apply(new Command.Delete(cluster.job())));
        assertThat(cluster.manifest()).isNull();
        assertThat(ExpectedOutput.everythingIn(out)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"after BeginTask commit", "after publish"})
    void aJobThatIsDeletedInItsCommitPublishesAllThoughItsReplicaDies(String step) throws IOException {
        runWith(FILES, step::equals, () -> {
            cluster.apply(new Command.Delete(cluster.job()));
            cluster.kill();
        });
        assertThat(cluster.manifest()).isNull();
        assertPublished(FILES);
    }

    @ParameterizedTest
    @CsvSource({
        "after BeginTask plan, true",
        "after BeginTask sort, true",
        "after BeginTask sort, false",
        "before BeginTask partition, true",
        "before BeginTask partition, false"
    })
    void aFileThatChangesOrVanishesFailsTheJob(String step, boolean vanishes) throws IOException {
        Path file = cluster.lake.resolve("in/3.csv");
        runWith(
                FILES,
                step::equals,
                vanishes ? () -> Files.delete(file) : () -> Files.writeString(file, Events.HEADER));
        assertFailed(ErrorCode.INPUT_CHANGED);
        assertThat(cluster.manifest().problem().sentence())
                .startsWith("lake/in/3.csv: The file has " + (vanishes ? "been deleted" : "changed"));
    }

    /** If the first attempt dies, the second cannot rely on it to have looked. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOutputThatIsTakenMeanwhileIsLeftAsItIs(boolean firstAttemptDies) throws IOException {
        runWith(FILES, "after BeginTask commit"::equals, () -> {
            Files.writeString(Files.createDirectory(out.resolve("sorted")).resolve("theirs"), "x");
            if (firstAttemptDies) {
                cluster.kill();
            }
        });
        assertFailed(ErrorCode.OUTPUT_EXISTS, "sorted", "sorted/theirs");
    }

    private void assertFailed(ErrorCode code, String... left) throws IOException {
        assertThat(cluster.manifest().state()).isEqualTo(JobState.FAILED);
        assertThat(cluster.manifest().problem().code()).isEqualTo(code);
        assertThat(cluster.manifest().contents().runs()).isEmpty();
        assertThat(ExpectedOutput.everythingIn(out)).containsExactly(left);
    }

    @Test
    void oneDamagedRunDoesNotFailAJobHoweverManyTasksMeetIt() throws IOException {
        String query = FILES.replace("=15", "=4");
        cluster.submit(query);
        while (cluster.manifest().execution().writes().isEmpty()) {
            cluster.run(0, cluster.readyFor(0).getFirst());
        }
        Run run = cluster.manifest().contents().runs().getFirst().run();
        Files.write(
                cluster.network.storage().mainDirectory().resolve(FileKind.RUN.fileName(run.id())),
                new byte[(int) run.fileSize()]);
        List<TaskId> writes = cluster.readyFor(0);
        List<Thread> threads = IntStream.range(0, REPLICAS)
                .mapToObj(replica -> Thread.ofPlatform().start(() -> cluster.run(replica, writes.get(replica))))
                .toList();
        await().until(() -> threads.stream()
                .allMatch(thread -> !thread.isAlive() || thread.getState() == Thread.State.TIMED_WAITING));
        cluster.loseRunsOf(0, true);
        await().until(() -> threads.stream().noneMatch(Thread::isAlive));
        cluster.finish(new Random(0));
        assertSucceeded(query);
    }

    @Test
    void runsThatAreDamagedAgainAndAgainFailTheJob() throws IOException {
        cluster.submit(FILES);
        cluster.onStep = step -> {
            if (step.equals("before BeginTask partition")) {
                IntStream.range(0, REPLICAS).forEach(replica -> cluster.loseRunsOf(replica, true));
            }
        };
        for (int tasks = 0; tasks < 200; tasks++) {
            cluster.runAny(new Random(tasks));
        }
        assertFailed(ErrorCode.DATA_DAMAGED);
    }

    /** Otherwise it could never end, and would keep other jobs in the queue. */
    @Test
    void aJobFromAVersionWithOtherKeysFailsAndCleansUp() throws IOException {
        cluster.submit(FILES);
        Manifest submitted = cluster.manifest();
        Job job = submitted.job();
        cluster.apply(new Command.Delete(job.uuid()));
        cluster.finish(new Random(0));
        Job older = new Job(job.uuid(), job.name(), job.createdAt(), job.request(), "older", job.ttlFrom(), null);
        cluster.apply(new Command.Create(older, null, submitted.execution().files()));
        cluster.apply(new Command.StartJob(job.uuid()));
        IntStream.range(0, 2).forEach(seed -> cluster.runAny(new Random(seed)));
        assertFailed(ErrorCode.CONFLICT);
    }
}
