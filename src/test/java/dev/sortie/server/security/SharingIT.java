package dev.sortie.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Contract;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A service that several callers share: none can touch another's jobs, or hold its memory by being slow. */
@Timeout(120)
@Tag("slow")
class SharingIT {
    private static final String[] ALICE = {"Authorization", "Bearer " + Lines.SECRET + "-of-alice"};
    private static final String[] BOB = {"Authorization", "bearer " + Lines.SECRET + "-of-bob"};
    private static final String[] CAROL = {"Authorization", "Bearer " + Lines.SECRET + "-of-carol"};
    private static final String AS_CAROL = String.join(": ", CAROL);

    /** More bytes than the client's and the server's socket buffers hold together. */
    private static final String LARGE = Lines.random(200_000);

    private static Service service;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        service = Service.prepare(
                        "--sortie.api-keys.alice=" + Lines.SECRET + "-of-alice",
                        "--sortie.memory=16MB",
                        "--sortie.min-rate=8MB",
                        "--sortie.min-rate-grace=2s")
                .withVariable("SORTIE_API_KEYS_BOB", Lines.SECRET + "-of-bob")
                .withVariable("SORTIE_APIKEYS_CAROL", Lines.SECRET + "-of-carol");
        service.restart();
        client = service.client();
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        assertThat(service.log()).doesNotContain(Lines.SECRET, "\tat ", " ERROR ", "password");
    }

    @Test
    void onlyProbesAndTheDescriptionAreOpen() {
        for (Contract.Operation operation : Contract.OPERATIONS) {
            String path = operation.path().replaceAll("\\{\\w+}", "1");
            boolean open = path.matches("/|/openapi.yaml|/actuator/health.*");
            assertThat(operation.node().path("security").toString().equals("[]"))
                    .as(path)
                    .isEqualTo(open);
            for (String offer : new String[] {"Basic YTpi", "Bearer", ALICE[1] + "x"}) {
                Response answer =
                        client.send(operation.method(), path, BodyPublishers.noBody(), "Authorization", offer);
                assertThat(answer.status() == 401).as(path).isEqualTo(!open);
                assertThat(answer.text()).doesNotContain(Lines.SECRET);
            }
        }
        assertThat(client.get("/actuator/prometheus", ALICE).expect(200).header("Set-Cookie"))
                .isNull();
    }

    @Test
    void aMissingKeyIsRefusedBeforeTheUpload() throws IOException {
        try (RawConnection wire =
                new RawConnection(service, "PUT /v1/sort HTTP/1.1", "Content-Length: 9999", "Expect: 100-continue")) {
            assertThat(wire.read(12)).isEqualTo("HTTP/1.1 401");
        }
    }

    @Test
    void aKeyWorksUnderAnyHostAndLeavesAFormBodyAlone() throws IOException {
        String form = "Content-Type: application/x-www-form-urlencoded";
        try (RawConnection wire = new RawConnection(
                service, "POST /v1/sort HTTP/1.1", AS_CAROL, form, "Host: sortie.test", "Content-Length: 8")) {
            assertThat(wire.send("b=1\na=2\n").readAll()).endsWith("\r\n\r\na=2\nb=1\n");
        }
    }

    @Test
    void oneKeyCannotSeeReadDeleteOrBlockTheJobOfAnother() {
        client.put("/v1/jobs/same?parts=1", "", ALICE).expect(201);
        client.put("/v1/jobs/same/parts/1", "intruder\n", BOB).expect(404);
        client.put("/v1/jobs/same/parts/1", "alice\n", ALICE).expect(200);

        assertThat(client.get("/v1/jobs", BOB).json().get("jobs")).isEmpty();
        client.get("/v1/jobs/same", BOB).expect(404);
        client.get("/v1/jobs/same/result", BOB).expect(404);
        client.send("DELETE", "/v1/jobs/same", BodyPublishers.noBody(), BOB).expect(404);

        client.put("/v1/jobs/same", "bob\n", BOB).expect(201);
        assertThat(client.get("/v1/jobs/same/result", BOB).text()).isEqualTo("bob\n");
        client.send("DELETE", "/v1/jobs/same", BodyPublishers.noBody(), BOB).expect(204);
        assertThat(client.get("/v1/jobs/same/result", ALICE).text()).isEqualTo("alice\n");
        assertThat(client.get("/v1/jobs", ALICE).json().get("jobs")).hasSize(1);
    }

    @Test
    void anIdempotencyKeyAndAJobAsInputBelongToOneCaller() {
        String job = client.post("/v1/jobs", "carol\n", CAROL[0], CAROL[1], "Idempotency-Key", "k")
                .expect(201)
                .header("Location");
        client.post("/v1/jobs?input=job:" + job.substring("/v1/jobs/".length()), "", BOB)
                .expectProblem(422, "input-not-found");
        client.patch(job + "?ttl=1s", BOB).expect(404);
        client.post("/v1/jobs", "bob\n", BOB[0], BOB[1], "Idempotency-Key", "k").expect(201);
        client.delete(job, BOB).expect(204);
        client.get(job + "/result", CAROL).expectResult("carol\n");
    }

    @Test
    void aPassIsGoodForTheIdAsTheBrowserSpellsIt() {
        client.put("/v1/jobs/02:00+01.a", "b\na\n", CAROL).expect(201);
        for (String job : List.of("/v1/jobs/02:00+01.a", "/v1/jobs/02%3A00%2B01.a")) {
            String cookie = client.post(job + "/pass", "", CAROL).expect(204).header("Set-Cookie");
            assertThat(cookie).contains("Path=" + job + "/result;");
            client.get(job + "/result", "Cookie", cookie.substring(0, cookie.indexOf(';')))
                    .expectResult("a\nb\n");
        }
    }

    @Test
    void uploadsThatTrickleOrStallAreRefused() throws IOException, InterruptedException {
        String length = "Content-Length: " + 2 * LARGE.length();
        try (RawConnection stalled =
                        new RawConnection(service, "POST /v1/sort HTTP/1.1", AS_CAROL, length).send("a\n");
                RawConnection trickling =
                        new RawConnection(service, "POST /v1/jobs HTTP/1.1", AS_CAROL, length).send(LARGE)) {
            for (int line = 0; line < 300 && !trickling.hasAnswer(); line++) {
                trickling.send("a\n");
                Thread.sleep(100);
            }
            assertThat(trickling.stopSending().readAll())
                    .startsWith("HTTP/1.1 408")
                    .contains("slower than");
            assertThat(stalled.read(12)).isEqualTo("HTTP/1.1 408");
            awaitFreeMemory();
        }
    }

    @Test
    void downloadsThatTrickleOrStallAreBrokenOff() throws IOException, InterruptedException {
        client.put("/v1/jobs/large", LARGE, CAROL).expect(201);
        String call = "GET /v1/jobs/large/result HTTP/1.1";
        try (RawConnection stalled = new RawConnection(service, call, AS_CAROL);
                RawConnection trickling = new RawConnection(service, call, AS_CAROL)) {
            assertThat(stalled.read(12)).isEqualTo("HTTP/1.1 200");
            int received = 0;
            do {
                received += trickling.read(200_000).length();
                Thread.sleep(100);
            } while (memoryUsed() > 0);
            assertThat(received + trickling.readAll().length()).isLessThan(LARGE.length());
            assertThat(stalled.readAll().length()).isLessThan(LARGE.length());
        }
    }

    private static long memoryUsed() {
        return client.get("/v1/cluster", CAROL)
                .json()
                .requiredAt("/replicas/0/memoryUsed")
                .asLong();
    }

    private static void awaitFreeMemory() {
        await().atMost(Duration.ofSeconds(20)).until(() -> memoryUsed() == 0);
    }
}
