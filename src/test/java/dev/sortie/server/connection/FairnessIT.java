package dev.sortie.server.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** While one caller takes all that it can, another is served. */
@ParameterizedClass
@ValueSource(ints = {1, 3})
@Timeout(180)
@Tag("slow")
class FairnessIT {
    private static final String SMALL = Lines.random(40_000);
    private static final String SORTED = Lines.sorted(SMALL);
    private static final int CONNECTIONS = 240;
    private static final long QUOTA = 20 << 20;

    private static List<Service> replicas;

    @Parameter
    int size;

    private final List<RawConnection> stalled = new ArrayList<>();

    @BeforeParameterizedClassInvocation
    static void start(int size) throws IOException {
        Consumer<Service> setUp = replica -> {
            Stream.of("hog", "rival", "capped").forEach(name -> replica.with("sortie.api-keys." + name, key(name)));
            replica.with("sortie.memory", "128MB")
                    .with("sortie.disk-quota", "100MB")
                    .with("sortie.callers.capped.disk-quota", QUOTA)
                    .with("server.tomcat.max-connections", CONNECTIONS)
                    .withManagementPort();
        };
        List<String> names = Stream.generate(Fleet::freeAddress).limit(size).toList();
        replicas = new ArrayList<>();
        for (String name : names) {
            Service replica = size == 1 ? Service.prepare() : Fleet.prepare(name, names);
            replicas.add(replica);
            setUp.accept(replica);
            replica.launch();
        }
        awaitAll();
    }

    private static void awaitAll() {
        await().ignoreExceptions()
                .atMost(Fleet.RECOVERY)
                .until(() -> replicas.stream()
                        .allMatch(replica -> replica.isReady()
                                && replica.client()
                                                .get("/v1/cluster", as("rival"))
                                                .json()
                                                .get("replicas")
                                                .size()
                                        == replicas.size()));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        replicas.forEach(Service::close);
    }

    @AfterEach
    void clear() throws IOException {
        IOConsumer.forEach(stalled, RawConnection::close);
        await().atMost(Fleet.RECOVERY).untilAsserted(() -> {
            for (String caller : List.of("hog", "rival", "capped")) {
                for (JsonNode job : client(0)
                        .get("/v1/jobs?limit=1000", as(caller))
                        .expect(200)
                        .json()
                        .get("jobs")) {
                    client(0).delete("/v1/jobs/" + job.get("id").asString(), as(caller));
                }
                assertThat(Stream.of("diskUsed", "memoryUsed", "requests", "jobs")
                                .map(figure -> usage(caller, figure)))
                        .containsOnly(0L);
            }
        });
    }

    private static String key(String caller) {
        return "the-long-key-of-" + caller;
    }

    private static String[] as(String caller) {
        return new String[] {"Authorization", "Bearer " + key(caller)};
    }

    private Client client(int turn) {
        return replicas.get(turn % size).client();
    }

    private long usage(String caller, String figure) {
        return client(size - 1)
                .get("/v1/usage", as(caller))
                .expect(200)
                .json()
                .required(figure)
                .asLong();
    }

    private RawConnection stall(int turn, String requestLine, String length) throws IOException {
        stalled.add(new RawConnection(
                replicas.get(turn % size),
                requestLine + " HTTP/1.1",
                "Authorization: Bearer " + key("hog"),
                "Content-Length: " + length));
        return stalled.getLast();
    }

    private void assertRivalIsServed() {
        for (int turn = 0; turn < size; turn++) {
            client(turn).put("/v1/sort", SMALL, as("rival")).expectResult(SORTED);
            client(turn).put("/v1/jobs/own", SMALL, as("rival")).expect(201);
            client(turn + 1).get("/v1/jobs/own/result", as("rival")).expectResult(SORTED);
            client(turn).delete("/v1/jobs/own", as("rival")).expect(204);
        }
    }

    private void assertRivalIsServedBesideStalled() {
        await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            assertThat(usage("hog", "requests")).isEqualTo(stalled.size());
            assertThat(usage("hog", "memoryUsed")).isGreaterThan(size * (64L << 20));
        });
        assertRivalIsServed();
        assertThat(usage("hog", "requests"))
                .as("the requests that have not yet timed out")
                .isEqualTo(stalled.size());
    }

    @Test
    void besideSlowUploads() throws IOException {
        for (int turn = 0; turn < 200; turn++) {
            stall(turn, turn % 2 == 0 ? "PUT /v1/sort" : "POST /v1/jobs", turn % 5 == 0 ? "150000" : "20000000")
                    .send(SMALL.substring(0, 30_000));
        }
        assertRivalIsServedBesideStalled();
    }

    @Test
    void besideStalledDownloads() throws IOException {
        client(0).put("/v1/jobs/large", SMALL.repeat(6), as("hog")).expect(201);
        for (int turn = 0; turn < 200; turn++) {
            stall(turn, "GET /v1/jobs/large/result", "0");
        }
        assertRivalIsServedBesideStalled();
    }

    @Test
    void besideMoreRequestsThanThereAreConnections() throws IOException {
        int served = CONNECTIONS / 6 * 5;
        while (stalled.size() < served) {
            stall(0, "PUT /v1/sort", "10").send("a\n");
        }
        await().atMost(Duration.ofSeconds(20)).until(() -> usage("hog", "requests") == served);
        assertThat(answered()).isEmpty();
        while (stalled.size() < CONNECTIONS + 20) {
            stall(0, "PUT /v1/sort", "10").send("a\n");
        }
        await().atMost(Duration.ofSeconds(20)).until(() -> answered().size() >= 20 + CONNECTIONS / 12);
        assertThat(answered().getFirst().readAll())
                .startsWith("HTTP/1.1 429")
                .contains("Retry-After", "kept for other callers");
        // A burst is refused before the share is quite full.
        await().pollInterval(Duration.ofMillis(300))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    boolean refused = stalled.getLast().hasAnswer() && stalled.size() > CONNECTIONS + 20;
                    stall(0, "PUT /v1/sort", "10").send("a\n");
                    return refused;
                });
        // This client reads only once it has sent everything.
        assertThat(stall(0, "PUT /v1/sort", "20000000").send(SMALL.repeat(5)).readAll())
                .startsWith("HTTP/1.1 429");
        assertRivalIsServed();
    }

    private List<RawConnection> answered() {
        return stalled.stream().filter(each -> Uncheck.get(each::hasAnswer)).toList();
    }

    @Test
    void besideAFullDisk() {
        fill("hog").expectProblem(507, "quota-exceeded");
        assertThat(usage("hog", "diskQuota")).isEqualTo(size * (90L << 20));
        assertThat(usage("hog", "diskUsed")).isBetween(size * (70L << 20), size * (90L << 20));
        assertRivalIsServed();
    }

    @Test
    void aQuotaCountsAllReplicasAndOutlastsARestart() throws IOException {
        assertThat(fill("capped")
                        .expectProblem(507, "quota-exceeded")
                        .json()
                        .get("limit")
                        .asLong())
                .isEqualTo(QUOTA);
        await().untilAsserted(() -> assertThat(usage("capped", "diskUsed"))
                .isBetween(QUOTA / 3, QUOTA)
                .isEqualTo(bytesOnDisk()));
        for (Service replica : replicas) {
            replica.kill();
            replica.launch();
        }
        awaitAll();
        assertThat(usage("capped", "diskUsed")).isEqualTo(bytesOnDisk());
        client(1).post("/v1/jobs", SMALL, as("capped")).expectProblem(507, "quota-exceeded");
        assertThat(usage("rival", "diskUsed")).isZero();
        await().until(() -> new Client(replicas.getFirst().managementUri(""))
                .get("/actuator/prometheus")
                .text()
                .contains("sortie_caller_disk_used_bytes{caller=\"capped\"}"));
    }

    private long bytesOnDisk() throws IOException {
        long bytes = 0;
        for (Service replica : replicas) {
            bytes += replica.runs().stream()
                    .mapToLong(run -> run.toFile().length())
                    .sum();
        }
        return bytes;
    }

    /** The first answer that is no new job. */
    private Response fill(String caller) {
        return IntStream.range(0, 100)
                .mapToObj(turn -> client(turn).post("/v1/jobs", SMALL, as(caller)))
                .filter(answer -> answer.status() != 201)
                .findFirst()
                .orElseThrow();
    }
}
