package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Events;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import dev.sortie.testing.StoreJob;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Jobs from a volume to a volume, on three replicas that are killed, paused and damaged, or told to stop the job. */
@Tag("slow")
@Timeout(400)
class StoreJobLossIT {
    /** No cell spans lines, so no record is sorted twice for a wrong guess. */
    private static final Events EVENTS = Events.random(60_000, 1, false);

    private static final String OUTPUT = "by=n,id&output=OUT/sorted/&split-size=400KB";
    private static final String QUERY = OUTPUT + "&input=lake/in/";

    @TempDir
    static Path lake;

    @AutoClose
    private static Fleet fleet;

    @BeforeAll
    static void start() throws IOException {
        EVENTS.writeTo(lake.resolve("in"), 3);
        // Looking through these for a record makes the plan task last long enough to be seen.
        new Events(List.of()).writeTo(lake.resolve("headers"), 300);
        fleet = Fleet.start(
                3,
                (replica, _) ->
                        replica.with("sortie.stores.lake.url", lake.toUri()).with("sortie.task-size", "256KB"));
    }

    @AfterEach
    void noRunIsLeft() throws IOException {
        fleet.all().forEach(Service::resume);
        fleet.revive();
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> assertThat(fleet.copies()).isEmpty());
        fleet.clear();
    }

    private static long recordsSortedBy(List<Service> replicas) {
        return replicas.stream().mapToLong(Fleet::recordsSortedBy).sum();
    }

    @ParameterizedTest
    @CsvSource({"sort, true", "sort, false", "write, true", "partition, false"})
    void aKillCostsOnlyTheSortingOfTheReplicaThatIsLost(String stage, boolean leader) throws IOException {
        Service victim = leader ? fleet.leader() : fleet.without(fleet.leader()).getFirst();
        List<Service> survivors = fleet.without(victim);
        long before = recordsSortedBy(survivors);
        StoreJob job = StoreJob.submit(survivors.getFirst(), lake, QUERY);
        JsonNode status = job.awaitStage(survivors.getFirst(), stage, stage.equals("sort") ? 6 : 0);
        victim.kill();
        job.awaitSuccess(survivors.getLast());
        job.verify(EVENTS);

        // Between them, the survivors sort each record once: their own shares, and then the one that was lost.
        assertThat(recordsSortedBy(survivors) - before).isEqualTo(EVENTS.all().size());
        if (!stage.equals("sort")) {
            double redone = status.get("replicas")
                    .valueStream()
                    .filter(share -> share.get("name")
                            .asString()
                            .equals(fleet.name(fleet.all().indexOf(victim))))
                    .mapToDouble(share ->
                            share.get("records").asDouble() / EVENTS.all().size())
                    .sum();
            System.out.printf("A kill in the stage %s had %.0f%% of the records sorted again%n", stage, 100 * redone);
            assertThat(redone).isBetween(0.1, 0.55);
        }
    }

    /** The replica that runs a job's plan task has the first claim to its commit too. */
    @ParameterizedTest
    @CsvSource({"plan, true", "plan, false", "commit, true", "commit, false"})
    void aKillOfTheReplicaThatPlansOrCommits(String stage, boolean leader) throws IOException {
        Service leading = fleet.leader();
        for (int tries = 0; tries < 50; tries++) {
            StoreJob job = StoreJob.submit(leading, lake, OUTPUT + "&input=lake/headers/&input=lake/in/");
            JsonNode status =
                    job.awaitStatus(leading, now -> !now.at("/progress/running").isEmpty());
            Optional<Service> planner = StoreJob.runners(status, "plan").stream()
                    .map(name -> fleet.get(fleet.names().indexOf(name)))
                    .filter(replica -> (replica == leading) == leader)
                    .findFirst();
            if (planner.isPresent()) {
                Service survivor = fleet.without(planner.get()).getFirst();
                if (stage.equals("commit")) {
                    awaitCommit(job);
                }
                planner.get().kill();
                System.out.printf(
                        "Killed in the stage %s, with %s in the store%n",
                        stage, List.of(job.out().toFile().list()));
                job.awaitSuccess(survivor);
                job.verify(EVENTS);
                return;
            }
            leading.client().delete(job.path()).expect(204);
            assertThat(ExpectedOutput.everythingIn(job.out())).isEmpty();
        }
        throw new AssertionError("No plan task has run on such a replica");
    }

    /** A commit is over sooner than a status call, so this watches the files being put together. */
    private static void awaitCommit(StoreJob job) {
        await().atMost(Fleet.RECOVERY)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> Stream.of(job.out().toFile().listFiles())
                        .anyMatch(entry -> entry.getName().equals("sorted") || new File(entry, "output").exists()));
    }

    @Test
    void aPausedLeaderDoesNoHarmWhenItComesBack() throws IOException {
        Service leader = fleet.leader();
        Service other = fleet.without(leader).getFirst();
        StoreJob job = StoreJob.submit(other, lake, QUERY);
        job.awaitStage(other, "write", 1);
        leader.pause();
        job.awaitSuccess(other);
        Map<String, String> files = job.verify(EVENTS);
        leader.resume();
        fleet.revive();
        await().atMost(Fleet.RECOVERY).until(() -> leader.files().isEmpty());
        assertThat(job.verify(EVENTS)).isEqualTo(files);
    }

    @Test
    void aFullStopInTheMiddleOfOneFile() throws IOException {
        StoreJob job = StoreJob.submit(fleet.get(0), lake, "by=n,id&input=lake/in/&output=OUT/sorted");
        job.awaitStage(fleet.get(0), "sort", 12);
        fleet.all().forEach(Service::kill);
        fleet.revive();
        job.awaitSuccess(fleet.get(1));
        job.verify(EVENTS);
        long sorted = recordsSortedBy(fleet.all());
        System.out.printf(
                "After a full stop, %d of %d records were left to sort%n",
                sorted, EVENTS.all().size());
        assertThat(sorted).isLessThan(EVENTS.all().size());
    }

    @Test
    void damagedRunsAreSortedAgain() throws IOException {
        long before = recordsSortedBy(fleet.all());
        StoreJob job = StoreJob.submit(fleet.get(0), lake, QUERY);
        Service damaged = fleet.without(fleet.leader()).getFirst();
        // Its first run is complete once it has begun another.
        Path run = await().pollInterval(Duration.ofMillis(2))
                .until(damaged::runs, runs -> !runs.isEmpty())
                .getFirst();
        await().pollInterval(Duration.ofMillis(2)).until(() -> damaged.runs().size() > 1);
        try (FileChannel file = FileChannel.open(run, StandardOpenOption.WRITE)) {
            file.write(UTF_8.encode("damage"), file.size() / 2);
        }
        job.awaitSuccess(fleet.get(0));
        job.verify(EVENTS);
        assertThat(recordsSortedBy(fleet.all()) - before)
                .isGreaterThan(EVENTS.all().size());
    }

    @Test
    void deletionAndExpiryStopAJobAndClearUp() throws IOException {
        for (String stage : List.of("sort", "write")) {
            StoreJob job = StoreJob.submit(fleet.get(0), lake, QUERY.replace("400KB", "200KB"));
            job.awaitStage(fleet.get(0), stage, 1);
            fleet.get(1).client().delete(job.path()).expect(204);
            assertThat(ExpectedOutput.everythingIn(job.out())).isEmpty();
            fleet.get(2).client().get(job.path()).expect(404);
        }
        StoreJob expiring =
                StoreJob.submit(fleet.get(0), lake, OUTPUT + "&limit=1&ttl=3s" + "&input=lake/in/".repeat(300));
        await().atMost(Fleet.RECOVERY)
                .until(() -> fleet.get(1).client().get(expiring.path()).status() == 404);
        await().atMost(Fleet.RECOVERY).until(() -> expiring.out().toFile().list().length == 0);
    }

    @Test
    void badInputFailsTheJobWithItsFileAndLine() throws IOException {
        String good = Events.csv(Events.random(10_000, 2, true).all());
        Files.writeString(lake.resolve("bad.csv"), good + "1,approx 7,a,,b\n" + good);
        JsonNode problem = StoreJob.submit(fleet.get(0), lake, QUERY + "&input=lake/bad.csv")
                .awaitFailure(fleet.get(1));
        assertThat(problem.get("file").asString()).isEqualTo("lake/bad.csv");
        assertThat(problem.get("line").asLong()).isEqualTo(good.lines().count() + 1);
        assertThat(problem.get("detail").asString()).contains("approx 7");
    }

    @Test
    void aFileThatVanishesAfterItWasReadFailsTheJob() throws IOException {
        Path file = Files.copy(lake.resolve("in/0.csv"), lake.resolve("vanishing.csv"));
        StoreJob job =
                StoreJob.submit(fleet.get(0), lake, OUTPUT + "&input=lake/vanishing.csv&input=lake/in/&input=lake/in/");
        job.awaitStage(fleet.get(0), "sort", 12);
        Files.delete(file);
        JsonNode problem = job.awaitFailure(fleet.get(1));
        assertThat(problem.get("code").asString()).isEqualTo("input-changed");
        assertThat(problem.get("file").asString()).isEqualTo("lake/vanishing.csv");
    }
}
