package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleet;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * A cluster gives the results of an independent stable sort, on whichever replica is asked. {@code -Dreplicas=N} runs it
 * with another number of them.
 */
@Timeout(180)
@Tag("slow")
class ClusterIT {
    private static final int REPLICAS = Integer.getInteger("replicas", 3);

    /** Rows of {@code key,serial,padding}, with 500 keys. */
    private static final List<String> ROWS = rows();

    private static final Comparator<String> BY_KEY = Comparator.comparing(row -> row.substring(0, 4));

    private static Fleet fleet;

    private static List<String> rows() {
        Random random = new Random(4);
        return IntStream.range(0, 100_000)
                .mapToObj(serial ->
                        "k" + (100 + random.nextInt(500)) + "," + serial + "," + ".".repeat(random.nextInt(150)))
                .toList();
    }

    private static String csv(Stream<String> rows) {
        return rows.map(row -> row + "\n").collect(Collectors.joining("", "key,serial,padding\n", ""));
    }

    @BeforeAll
    static void start() throws IOException {
        fleet = REPLICAS == 3 ? SharedFleet.get() : Fleet.start(REPLICAS);
    }

    @AfterEach
    void leavesNothingBehind() {
        fleet.clear();
    }

    private static Client replica(int index) {
        return fleet.get(index % REPLICAS).client();
    }

    @Test
    void splitsAJobEvenlyAndServesItFromAnyReplica() throws IOException {
        JsonNode job = replica(0)
                .put("/v1/jobs/even?by=key", csv(ROWS.stream()))
                .expect(201)
                .json();
        assertThat(job.get("replicas").findValues("records"))
                .hasSize(REPLICAS)
                .allMatch(records -> Math.abs(records.asDouble() / ROWS.size() * REPLICAS - 1) < 0.15);
        assertThat(fleet.copies().values()).containsOnly((long) Math.min(2, REPLICAS));
        String sorted = csv(ROWS.stream().sorted(BY_KEY));
        StringBuilder shards = new StringBuilder();
        for (int index = 0; index < REPLICAS; index++) {
            replica(index).get("/v1/jobs/even/result").expectResult(sorted);
            shards.append(replica(index)
                    .get("/v1/jobs/even/result?shards=" + REPLICAS + "&shard=" + (index + 1))
                    .text());
        }
        assertThat(shards.toString().equals(sorted))
                .as("the shards make the result")
                .isTrue();
        replica(1)
                .get("/v1/jobs/even/result?offset=77777&limit=20")
                .expectResult(csv(ROWS.stream().sorted(BY_KEY).skip(77_777).limit(20)));
        assertThat(replica(2)
                        .get("/v1/jobs/even/result", "Range", "bytes=1234567-2345678")
                        .expect(206)
                        .text())
                .isEqualTo(sorted.substring(1_234_567, 2_345_679));
    }

    @Test
    void keepsTheInputOrderWhenAllKeysAreEqual() {
        String input = csv(ROWS.stream().map(row -> "same" + row.substring(4)));
        replica(1).put("/v1/jobs/equal?by=key:desc", input).expect(201);
        replica(2).get("/v1/jobs/equal/result").expectResult(input);
    }

    @Test
    void limitsAndDeduplicates() {
        replica(0).put("/v1/jobs/top?by=key&limit=300", csv(ROWS.stream())).expect(201);
        replica(1)
                .get("/v1/jobs/top/result")
                .expectResult(csv(ROWS.stream().sorted(BY_KEY).limit(300)));
        replica(0)
                .put("/v1/jobs/last?by=key&unique=true&keep=last", csv(ROWS.stream()))
                .expect(201);
        Set<String> last = new TreeSet<>(BY_KEY);
        last.addAll(ROWS.reversed().stream().toList());
        replica(2).get("/v1/jobs/last/result").expectResult(csv(last.stream()));
        replica(1)
                .get("/v1/jobs/last/result?offset=490&limit=5")
                .expectResult(csv(last.stream().skip(490).limit(5)));
        assertThat(replica(0).get("/v1/jobs/last/result?shard=1&shards=2").text()
                        + replica(1)
                                .get("/v1/jobs/last/result?shard=2&shards=2")
                                .text())
                .isEqualTo(csv(last.stream()));
    }

    @Test
    void takesPartsOnAnyReplicaAndMergesThemDown() {
        replica(0).put("/v1/jobs/parts?by=key&parts=5", "").expect(201);
        IntStream.range(0, 5)
                .forEach(part -> replica(part)
                        .put(
                                "/v1/jobs/parts/parts/" + (part + 1),
                                csv(ROWS.stream().skip(part * 20_000L).limit(20_000)))
                        .expect(200));
        replica(2).get("/v1/jobs/parts/result").expectResult(csv(ROWS.stream().sorted(BY_KEY)));
        assertThat(replica(1)
                        .get("/v1/jobs/parts")
                        .json()
                        .at("/stats/mergePasses")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void carriesLargeRecords() {
        List<String> rows = new ArrayList<>(ROWS.subList(0, 20_000));
        IntStream.range(0, 6)
                .forEach(index -> rows.add(index * 3000 + 1500, "k30" + index + ",0," + "x".repeat(700_000)));
        replica(0).put("/v1/jobs/long?by=key", csv(rows.stream())).expect(201);
        replica(1).get("/v1/jobs/long/result").expectResult(csv(rows.stream().sorted(BY_KEY)));
    }

    @ParameterizedTest
    @ValueSource(ints = {30_000, 30_800, 31_600})
    void reportsTheFirstBadLineWhoeverMeetsIt(int bad) {
        List<String> rows = new ArrayList<>(ROWS);
        IntStream.range(0, 10).forEach(index -> rows.set(bad + 400 * index, "k,1,2,shifted"));
        Response answer = replica(0).post("/v1/jobs?by=key", csv(rows.stream())).expect(422);
        assertThat(answer.json().get("line").asInt()).isEqualTo(bad + 2);
    }

    @Test
    void deletingAJobCancelsItsWorkOnEveryReplica() throws IOException {
        String input = Lines.random(300_000);
        try (RawConnection upload = new RawConnection(
                fleet.get(0), "PUT /v1/jobs/cancelled HTTP/1.1", "Content-Length: " + input.length())) {
            upload.send(input.substring(0, 20_000_000));
            assertThat(fleet.get(0).cluster().findValues("memoryUsed")).allMatch(used -> used.asLong() > 0);
            replica(1).delete("/v1/jobs/cancelled").expect(204);
            assertThat(upload.send(input.substring(20_000_000)).readAll()).startsWith("HTTP/1.1 404");
        }
    }

    @Test
    void aDownloadThatADeleteOvertakesIsA404() {
        String input = Lines.random(2000);
        for (int round = 0; round < 40; round++) {
            replica(0).put("/v1/jobs/brief?copies=1", input).expect(201);
            // Finding the page takes several calls to the holder.
            CompletableFuture<Response> page =
                    CompletableFuture.supplyAsync(() -> replica(1).get("/v1/jobs/brief/result?offset=777&limit=1"));
            replica(0).delete("/v1/jobs/brief").expect(204);
            assertThat(page.join().status()).isIn(200, 404);
        }
    }

    @Test
    void aStalledClientHoldsLittleOnAnyReplica() throws IOException {
        replica(0).put("/v1/jobs/stall", Lines.random(600_000)).expect(201);
        try (RawConnection download = new RawConnection(fleet.get(0), "GET /v1/jobs/stall/result HTTP/1.1")) {
            assertThat(download.read(100_000)).startsWith("HTTP/1.1 200");
            await().during(Duration.ofSeconds(2))
                    .untilAsserted(() -> assertThat(
                                    replica(1).get("/v1/cluster").json().findValues("memoryUsed"))
                            .allMatch(used -> used.asLong() < 16 << 20)
                            .filteredOn(used -> used.asLong() > 0)
                            .as("the replica that answers, and the holder of the runs that it lacks")
                            .hasSizeGreaterThan(1));
        }
    }

    @Test
    void aReplicaWithAnotherSecretCannotJoin() throws IOException {
        replica(0).put("/v1/jobs/private", "b\na\n").expect(201);
        try (Service stranger = fleet.newcomer().with("sortie.cluster.secret", "not the secret of the tests")) {
            stranger.launch();
            stranger.awaitLive();
            await().during(Duration.ofSeconds(3)).untilAsserted(() -> {
                assertThat(Fleet.present(stranger)).doesNotContainAnyElementsOf(fleet.names());
                assertThat(Fleet.present(fleet.get(0))).containsExactlyInAnyOrderElementsOf(fleet.names());
            });
            assertThat(stranger.client().get("/v1/jobs/private").status()).isIn(404, 503);
            assertThat(Fleet.missing(fleet.get(0))).isEmpty();
            assertThat(stranger.log()).contains("its cluster.secret differs");
            assertThat(stranger.log() + fleet.get(0).log())
                    .doesNotContain("secret of the tests")
                    .doesNotContainPattern("[0-9a-f]{64}");
        }
    }
}
