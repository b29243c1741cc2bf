package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Events;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Jobs from a volume to a volume, on real processes. The same jobs give the same bytes on 1, 2, 3 and 5 replicas. */
@Tag("slow")
@Timeout(400)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StoreJobsIT {
    /** As one file, it has three parts of 5 MiB. */
    private static final Events LARGE = Events.random(130_000, 1, true);

    private static final Events SMALL = Events.random(20_000, 2, true);
    private static final List<String> QUERIES = List.of(
            "by=n,tag&input=lake/large/&output=OUT/sorted",
            "by=ts:desc&input=lake/small/*.csv&output=OUT/sorted/&split-by=ts:month&split-size=200KB&compress=zstd",
            "by=tag:ignore-case&input=lake/small/&output=OUT/sorted/&split-by=tag&split-records=2500");

    /** The checksums of each query's files, from the replicas that ran it first. */
    private static final Map<String, Map<String, String>> CHECKSUMS = new HashMap<>();

    @TempDir
    static Path lake;

    @AutoClose
    private static Fleet fleet;

    @BeforeAll
    static void start() throws IOException {
        LARGE.writeTo(lake.resolve("large"), 3);
        SMALL.writeTo(lake.resolve("small"), 2);
        fleet = Fleet.start(3, (replica, _) -> withLake(replica));
    }

    private static Service withLake(Service replica) {
        return replica.withVariable("LC_ALL", "C.UTF-8")
                .with("sortie.stores.lake.url", lake.toUri())
                .with("sortie.task-size", "512KB");
    }

    private static void runQueries(List<Service> replicas) throws IOException {
        for (String query : QUERIES) {
            StoreJob job = StoreJob.submit(replicas.getFirst(), lake, query);
            JsonNode status = job.awaitSuccess(replicas.getLast());
            boolean large = query.contains("large");
            Map<String, String> checksums = job.verify(large ? LARGE : SMALL);
            assertThat(checksums).isEqualTo(CHECKSUMS.computeIfAbsent(query, _ -> checksums));
            assertThat(StoreJob.stage(status, "write").get("done").asInt()).isGreaterThan(2);
            if (large) {
                assertThat(status.get("replicas")).hasSameSizeAs(replicas);
                assertThat(status.at("/stats/mergePasses").asInt()).isPositive();
            }
        }
        for (Service replica : replicas) {
            await().untilAsserted(() -> assertThat(replica.files()).isEmpty());
        }
    }

    @Test
    @Order(1)
    void onThreeReplicas() throws IOException {
        runQueries(fleet.all());
    }

    @Test
    @Order(2)
    void onALoneReplicaWhichGoesOnAfterAKill() throws IOException {
        try (Service lone = withLake(Service.prepare("--sortie.memory=32MB", "--sortie.fan-in=4"))) {
            lone.restart();
            StoreJob job = StoreJob.submit(lone, lake, QUERIES.getFirst());
            job.awaitStage(lone, "sort", 3);
            lone.restart();
            job.awaitSuccess(lone);
            job.verify(LARGE);
            assertThat(Fleet.recordsSortedBy(lone))
                    .as("records sorted after the kill")
                    .isLessThan(LARGE.all().size());
            runQueries(List.of(lone));
        }
    }

    @Test
    @Order(3)
    void aJobWithoutOutputServesItsResultAndFeedsAnother() throws IOException {
        StoreJob kept = StoreJob.submit(fleet.get(0), lake, "by=id&input=lake/large/");
        kept.awaitSuccess(fleet.get(1));
        fleet.get(2).client().get(kept.path() + "/result").expectResult(Events.csv(LARGE.all()));
        assertThat(fleet.copies().values()).containsOnly(2L);

        StoreJob next = StoreJob.submit(
                fleet.get(2), lake, "by=n:number,tag&unique=true&output=OUT/sorted&input=job:" + kept.id());
        next.awaitSuccess(fleet.get(0));
        next.verify(LARGE);
        fleet.clear();
    }

    @Test
    @Order(4)
    void duckDbReadsThePartitionsOfAnUpload() throws IOException, SQLException {
        StoreJob job = new StoreJob(
                "upload", "by=tag&split-by=tag&split-records=1000&output=lake/upload/sorted/", lake.resolve("upload"));
        fleet.get(0).client().put(job.path() + "?" + job.query(), Events.csv(SMALL.all()));
        job.awaitSuccess(fleet.get(1));
        job.verify(SMALL);
        await().untilAsserted(() -> assertThat(fleet.copies()).isEmpty());

        // The files' own column is renamed, so that tag can only come from the directories' names.
        String query = """
                SELECT * FROM read_csv('%s/sorted/*/*.csv', hive_partitioning = true, header = true, all_varchar = true,
                    delim = ',', quote = '"', escape = '"', names = ['id', 'n', 'cell', 'ts', 'note']) ORDER BY id::INT
                """.formatted(job.out());
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            for (Events.Event event : SMALL.all()) {
                assertThat(rows.next()).isTrue();
                for (String column : event.cells().keySet()) {
                    assertThat(rows.getString(column)).isEqualTo(event.get(column));
                }
            }
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    @Order(5)
    void onTwoReplicas() throws IOException {
        fleet.get(2).kill();
        runQueries(fleet.without(fleet.get(2)));
    }

    @Test
    @Order(6)
    void onFiveReplicasWhichTakePartAsTheyJoin() throws IOException {
        try (Service fourth = withLake(fleet.newcomer());
                Service fifth = withLake(fleet.newcomer())) {
            // Its 4 GB take far longer than a replica's start.
            StoreJob endless = StoreJob.submit(
                    fleet.get(0), lake, "by=id&limit=1&output=OUT/sorted" + "&input=lake/large/".repeat(350));
            endless.awaitStage(fleet.get(0), "sort", 1);
            fleet.launchStopped();
            fourth.launch();
            fifth.launch();
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> fleet.get(0)
                                    .client()
                                    .get(endless.path())
                                    .json()
                                    .path("replicas")
                                    .size()
                            == 5);
            fleet.get(0).client().delete(endless.path()).expect(204);
            assertThat(ExpectedOutput.everythingIn(endless.out())).isEmpty();
            runQueries(List.of(fleet.get(0), fleet.get(1), fleet.get(2), fourth, fifth));
        }
    }
}
