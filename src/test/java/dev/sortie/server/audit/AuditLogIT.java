package dev.sortie.server.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Curl;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The audit log of a service with keys, in Boot's JSON format. Each line's message is what the plain format prints. */
@Tag("slow")
class AuditLogIT {
    private static final String KEY = Lines.SECRET + "-of-alice";
    private static final String[] ALICE = {"Authorization", "Bearer " + KEY};
    private static final String INPUT = "b\n" + Lines.SECRET + "\n";

    private static Service service;
    private static Client client;
    private static int taken;

    @BeforeAll
    static void start() throws IOException {
        service = Service.prepare("--sortie.api-keys.alice=" + KEY, "--sortie.disk-quota=20MB")
                .with("logging.structured.format.console", "ecs")
                .withManagementPort()
                .withLake();
        service.restart();
        client = service.client();
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        assertThat(service.log()).doesNotContain(Lines.SECRET, "traceId");
        assertThat(lines()).as("lines that no test has expected").hasSize(taken);
    }

    private static List<JsonNode> lines() throws IOException {
        return service.log()
                .lines()
                .filter(line -> line.contains("\"sortie.audit\""))
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    /** A line is written just after its answer has been sent. */
    private static JsonNode next() {
        return await().pollDelay(Duration.ZERO)
                .until(AuditLogIT::lines, all -> all.size() > taken)
                .get(taken++);
    }

    private static String nextMessage() {
        return next().get("message").asString();
    }

    @Test
    void aSortHasEachFieldAsAMember() {
        client.post("/v1/sort?limit=1", INPUT, ALICE).expectResult("b\n");

        JsonNode line = next();
        assertThat(line.get("message").asString())
                .matches("caller=alice action=sort method=POST status=200 bytes_in=15 bytes_out=2 duration_ms=\\d+"
                        + " client_ip=127.0.0.1");
        assertThat(line.get("caller").asString()).isEqualTo("alice");
        assertThat(line.get("action").asString()).isEqualTo("sort");
        assertThat(line.get("status").intValue()).isEqualTo(200);
        assertThat(line.get("bytes_in").intValue()).isEqualTo(INPUT.length());
    }

    @Test
    void aJobIsNamedAndItsKeysAreNot() {
        String job = client.post("/v1/jobs", INPUT, ALICE).expect(201).header("Location");
        String named = " job_id=" + job.substring("/v1/jobs/".length());
        assertThat(nextMessage()).startsWith("caller=alice action=submit method=POST" + named + " status=201");

        client.get(job + "/result?key=" + Lines.SECRET, ALICE).expectResult(Lines.SECRET + "\n");
        assertThat(nextMessage())
                .contains("action=download method=GET" + named + " status=200 bytes_in=0 bytes_out=13");

        client.put("/v1/jobs/copy?input=job:none&output=lake/" + Lines.SECRET + "/", "", ALICE)
                .expect(422);
        assertThat(nextMessage()).contains("job_id=copy store=lake input_job=none status=422 code=input-not-found");

        client.get("/v1/stores/lake/city=" + Lines.SECRET + "/", ALICE);
        assertThat(nextMessage()).contains("action=list_directory method=GET store=lake status=");

        client.delete(job, ALICE).expect(204);
        assertThat(nextMessage()).contains("action=delete method=DELETE" + named + " status=204");
    }

    @Test
    void refusalsAreLoggedOnEveryPathAndPort() throws IOException, InterruptedException {
        client.get("/v1/cluster", ALICE).expect(200);
        client.get("/actuator/prometheus", "Authorization", "Bearer " + KEY + "x")
                .expect(401);
        assertThat(nextMessage()).startsWith("action=other method=GET status=401 code=unauthorized");

        client.get("/v1/jobs/march/result").expect(401);
        assertThat(nextMessage()).startsWith("action=download method=GET job_id=march status=401");

        try (RawConnection wire = new RawConnection(
                service, "PUT /v1/jobs/big HTTP/1.1", String.join(": ", ALICE), "Content-Length: 0", "Host: a b")) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 400");
        }
        assertThat(nextMessage()).contains("status=400 code=malformed-request");

        for (URI refused : List.of(
                service.uri("/console;" + Lines.SECRET),
                service.uri("/v1/jobs/a%2F" + Lines.SECRET),
                service.managementUri("/actuator;" + Lines.SECRET))) {
            assertThat(Curl.finish(Curl.start(refused, List.of())).output()).contains("\"status\":400");
            assertThat(nextMessage()).contains("status=400 code=malformed-request", "client_ip=127.0.0.1");
        }

        client.put("/v1/jobs/big", Lines.random(190_000), ALICE).expect(507);
        assertThat(nextMessage()).startsWith("caller=alice action=submit method=PUT job_id=big status=507");
    }

    @Test
    void aCallersTextForgesNoLineAndNoField() throws IOException {
        String target = "/v1/jobs/x?owner=bob%0D%0Acaller=root%20status=200%E2%80%A8";
        try (RawConnection wire = new RawConnection(service, "GET " + target + " HTTP/1.1")) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 401");
        }

        JsonNode line = next();
        assertThat(line.get("owner").asString()).isEqualTo("bob\r\ncaller=root status=200\u2028");
        assertThat(line.get("message").asString())
                .contains(" owner=bob%0D%0Acaller%3Droot%20status%3D200%E2%80%A8 status=401 ");
    }

    @Test
    void aDownloadThatBreaksOffHasTheStatusOfItsCause() throws IOException {
        String input = Lines.random(50_000);
        client.put("/v1/jobs/damaged", input, ALICE).expect(201);
        assertThat(next().get("bytes_in").intValue()).isEqualTo(input.length());
        service.damageRun(0.8);

        assertThatThrownBy(() -> client.get("/v1/jobs/damaged/result", ALICE)).isInstanceOf(UncheckedIOException.class);
        JsonNode line = next();
        assertThat(line.get("message").asString())
                .containsPattern("job_id=damaged status=500 code=\\S+ broke_off=true");
        assertThat(line.get("bytes_out").intValue()).isBetween(1, input.length() - 1);

        client.delete("/v1/jobs/damaged", ALICE).expect(204);
        next();
    }
}
