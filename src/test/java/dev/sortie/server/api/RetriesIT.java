package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Compressed;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A client that is unsure whether its request arrived can send it again, and never gets the job of other data. */
class RetriesIT extends SharedService {
    private static final String KEY = "Idempotency-Key";
    private static final String INPUT = "b\na\n";
    private static final String SORTED = "a\nb\n";

    static String[] digestOf(String body) {
        return digestOf(body.getBytes(UTF_8));
    }

    private static String[] digestOf(byte[] body) {
        return new String[] {
            "Content-Digest", "sha-256=:" + Base64.getEncoder().encodeToString(DigestUtils.sha256(body)) + ":"
        };
    }

    private Response sendChunked(String method, String target, byte[] body, String... headers) {
        return client.send(method, target, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)), headers);
    }

    /** Also where the reader could stop early: after an archive's file, a document's array or a preview's sample. */
    @ParameterizedTest
    @CsvSource({
        "NONE, '', 'b\na\n', 1",
        "NONE, '', '', 1",
        "NONE, ?limit=0, 'b\na\n', 1",
        "NONE, ?by=n&root=r, '{\"r\":[{\"n\":1}],\"s\":2}', 1",
        "GZIP, '', 'b\na\n', 1",
        "GZIP, ?limit=1, 'a line of some length, of which there are many\n', 30000",
        "ZSTD, '', 'b\na\n', 1",
        "ZIP, '', 'b\na\n', 1"
    })
    void aDigestIsCheckedWhereverABodyGoes(Codec codec, String query, String text, int times) throws IOException {
        byte[] body = Compressed.compress(codec, text.repeat(times));
        String[] wrong = digestOf("other");
        for (String path : List.of("/v1/sort", "/v1/preview", "/v1/jobs")) {
            client.send("POST", path + query, BodyPublishers.ofByteArray(body), wrong)
                    .expectProblem(400, "digest-mismatch");
        }
        assertThat(client.get("/v1/jobs").json().get("jobs")).isEmpty();
        sendChunked("PUT", "/v1/jobs/a" + query, body, wrong).expectProblem(400, "digest-mismatch");
        client.get("/v1/jobs/a/result").expectProblem(409, "no-result");
        service.awaitEmpty();

        sendChunked("PUT", "/v1/jobs/a" + query, body, digestOf(body)).expect(201);
        client.get("/v1/jobs/a/result")
                .expectResult(sendChunked("POST", "/v1/sort" + query, body, digestOf(body))
                        .text());
    }

    @Test
    void aDigestThatCannotBeCheckedIsRefused() {
        String sha512 = "sha-512=:" + Base64.getEncoder().encodeToString(DigestUtils.sha512(INPUT)) + ":";
        client.post("/v1/sort", INPUT, "Content-Digest", "md5=:AAAA:, " + sha512)
                .expectResult(SORTED);
        client.post("/v1/sort", SORTED, "Content-Digest", sha512).expectProblem(400, "digest-mismatch");
        for (String header : List.of("md5=:AAAA:", "sha-256=:" + DigestUtils.sha256Hex(INPUT) + ":", "sha-256")) {
            client.post("/v1/sort", INPUT, "Content-Digest", header).expectProblem(400, "malformed-request");
        }
    }

    @Test
    void onlyTheSameUploadIsARepeat() {
        JsonNode job = client.put("/v1/jobs/a?limit=5&ttl=1h", INPUT, digestOf(INPUT))
                .expect(201)
                .json();
        assertThat(client.put("/v1/jobs/a?ttl=1h&limit=5", INPUT, digestOf(INPUT))
                        .expect(200)
                        .json())
                .isEqualTo(job);

        client.put("/v1/jobs/a?ttl=1h&limit=5", "c\n", digestOf(INPUT)).expectProblem(400, "digest-mismatch");
        client.put("/v1/jobs/a?ttl=1h&limit=5", INPUT).expectProblem(409, "job-exists");
        assertThat(client.put("/v1/jobs/a?ttl=1h&limit=5", "c\n", digestOf("c\n"))
                        .expect(409)
                        .detail())
                .contains("another digest");
        assertThat(client.put("/v1/jobs/a?ttl=1h", INPUT, digestOf(INPUT))
                        .expect(409)
                        .detail())
                .contains("other parameters");
        client.get("/v1/jobs/a/result").expectResult(SORTED);
    }

    /** The body is larger than the sockets' buffers, and than what Tomcat discards by itself. */
    @Test
    void aRepeatIsRefusedWhileTheFirstIsUnderWayAndThenReadToItsEnd() throws IOException {
        String input = Lines.random(100_000);
        String[] headers = {"Content-Length: " + input.length(), String.join(": ", digestOf(input))};
        String call = "PUT /v1/jobs/a?limit=1 HTTP/1.1";
        try (RawConnection first = new RawConnection(service, call, headers)) {
            await().pollDelay(Duration.ZERO)
                    .until(() -> client.get("/v1/jobs/a").status() == 200);
            try (RawConnection early = new RawConnection(service, call, headers)) {
                assertThat(early.send(input).readAll())
                        .startsWith("HTTP/1.1 409")
                        .contains("still under way");
            }
            assertThat(first.send(input).readAll()).startsWith("HTTP/1.1 201");
        }
        try (RawConnection again = new RawConnection(service, call, headers)) {
            assertThat(again.send(input).readAll()).startsWith("HTTP/1.1 200").contains("succeeded");
        }
    }

    @Test
    void aPartIsRepeatedByItsDigest() {
        client.put("/v1/jobs/a?parts=2", "").expect(201);
        client.put("/v1/jobs/a?parts=2", "").expectProblem(409, "job-exists");
        client.put("/v1/jobs/a/parts/1", "damaged\n", digestOf(INPUT)).expectProblem(400, "digest-mismatch");
        client.put("/v1/jobs/a/parts/1", INPUT, digestOf(INPUT)).expect(200);
        client.put("/v1/jobs/a/parts/2", "", digestOf("")).expect(200);

        client.put("/v1/jobs/a/parts/1", INPUT, digestOf(INPUT)).expect(200);
        client.put("/v1/jobs/a/parts/2", "", digestOf("")).expect(200);
        client.put("/v1/jobs/a/parts/2", INPUT, digestOf(INPUT)).expectProblem(409, "part-exists");
        client.get("/v1/jobs/a/result").expectResult(SORTED);
    }

    @Test
    void aKeyStandsForOneRequestForAsLongAsItsJob() {
        String job = client.post("/v1/jobs", INPUT, KEY, "k").expect(201).header("Location");
        assertThat(client.post("/v1/jobs", INPUT, KEY, "k").expect(200).header("Location"))
                .isEqualTo(job);
        client.post("/v1/jobs", INPUT, KEY, "k", "Content-Digest", digestOf(INPUT)[1])
                .expect(200);

        assertThat(client.post("/v1/jobs", "d\nc\n", KEY, "k").expect(409).detail())
                .contains(KEY, "another digest");
        assertThat(client.post("/v1/jobs?limit=1", INPUT, KEY, "k").expect(409).detail())
                .contains(KEY, "other parameters");
        client.post("/v1/jobs", INPUT, KEY, "").expectProblem(400, "malformed-request");
        client.get(job + "/result").expectResult(SORTED);

        client.delete(job).expect(204);
        client.post("/v1/jobs?by=:number", INPUT, KEY, "k").expect(422);
        client.post("/v1/jobs", "d\nc\n", KEY, "k").expect(201);
        client.get(job + "/result").expectResult("c\nd\n");
    }

    @Test
    void equalRequestsAtOnceMakeOneJob() throws IOException {
        Files.writeString(service.lake().resolve("raced.txt"), INPUT);
        assertThat(race(() -> client.post("/v1/jobs", INPUT, KEY, "upload")))
                .containsOnlyOnce(201)
                .isSubsetOf(200, 201, 409);
        assertThat(race(() -> client.post("/v1/jobs?parts=2", "", KEY, "parts")))
                .containsOnlyOnce(201)
                .containsOnly(200, 201);
        assertThat(race(() -> client.put("/v1/jobs/a?input=lake/raced.txt&output=lake/raced/", "")))
                .containsOnlyOnce(202)
                .containsOnly(200, 202);
        assertThat(client.get("/v1/jobs").json().get("jobs")).hasSize(3);
    }

    private static List<Integer> race(Supplier<Response> request) {
        return IntStream.range(0, 6)
                .boxed()
                .gather(Gatherers.mapConcurrent(6, _ -> request.get().status()))
                .toList();
    }

    @Test
    void aJobWithInputRunsAgainOnlyIfItFailed() throws IOException {
        Path input = Files.writeString(service.lake().resolve("nightly.ndjson"), "{\"n\":2}\n{\n");
        String request = "/v1/jobs/a?by=n&input=lake/nightly.ndjson&output=lake/nightly.sorted.ndjson";
        client.put(request, "").expect(202);
        JsonNode problem = client.get("/v1/jobs/a?wait=60s").json().required("problem");
        assertThat(problem.get("file").asString()).isEqualTo("lake/nightly.ndjson");
        assertThat(problem.get("line").asInt()).isEqualTo(2);

        Files.writeString(input, "{\"n\":2}\n{\"n\":1}\n");
        client.put(request, "").expect(202);
        JsonNode job = client.get("/v1/jobs/a?wait=60s").json();
        assertThat(service.lake().resolve("nightly.sorted.ndjson")).hasContent("{\"n\":1}\n{\"n\":2}\n");

        Files.delete(input);
        assertThat(client.put(request, "").expect(200).json()).isEqualTo(job);
        client.put(request + "&limit=1", "").expectProblem(409, "job-exists");
        client.put(request, "a body\n").expectProblem(400, "invalid-parameter");
    }
}
