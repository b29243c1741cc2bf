package dev.sortie.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Whatever is refused gets a problem that says why, and leaves nothing behind. */
class ProblemsIT extends SharedService {
    @ParameterizedTest
    @CsvSource({
        "POST, /v1/sort?limit=-1, limit",
        "POST, /v1/sort?limit=1&limit=2, more than once",
        "POST, /v1/sort?format=xml, xml",
        "POST, /v1/sort?keep=last, unique",
        "POST, /v1/sort?by=%FF, UTF-8",
        "POST, /v1/jobs?ttl=2d, ttl",
        "POST, /v1/jobs?copies=2, copies",
        "POST, /v1/jobs?parts=2, without a body",
        "PUT, /v1/jobs/.a, job id",
        "PUT, /v1/jobs/a@b, job id",
        "POST, /v1/jobs?input=lake/a, takes no body",
        "POST, /v1/jobs?input=lake/a&parts=2, no parts",
        "POST, /v1/jobs?compress=gzip, Add output",
        "POST, /v1/jobs?split-size=1MB, Add output",
        "POST, /v1/jobs?output=lake, name of a store and a slash",
        "POST, /v1/jobs?output=s3://bucket/a, name of a store",
        "POST, /v1/jobs?output=lake/../a, .. segment",
        "POST, /v1/jobs?output=lake/*.csv, no *",
        "POST, /v1/jobs?output=lake/a.csv&split-records=5, End it with a slash",
        "POST, /v1/jobs?output=lake/a.gz&compress=zstd, zstd",
        "POST, /v1/jobs?output=lake/a/&split-size=0, a size such as",
        "POST, /v1/jobs?output=lake/a/&split-records=0, from 1",
        "POST, /v1/jobs?output=lake/a/&split-by=a, first field of by",
        "POST, /v1/jobs?output=lake/a/&by=a&by=b&split-by=b, first field of by",
        "GET, /v1/jobs/a?wait=60, such as 90s",
        "GET, /v1/jobs/a?wait=2h, to 3600s",
        "GET, /v1/jobs?state=done, succeeded",
        "PATCH, /v1/jobs/a, Give the new ttl",
        "PATCH, /v1/jobs/a?ttl=0s, from 1s",
        "PUT, /v1/jobs/a%2Fb, URL",
        "GET, /v1/jobs?after=x, after",
        "GET, /v1/jobs/a/result?shard=1, shards",
        "GET, /v1/jobs/a/result?shard=1&shards=2&offset=1, not for both"
    })
    void aBadRequestIsNamed(String method, String target, String mention) {
        assertThat(client.send(method, target, BodyPublishers.ofString("x\n"))
                        .expect(400)
                        .detail())
                .contains(mention);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /v1/sort?limit=-1, 400, invalid-parameter",
        "POST, /v1/sort?by=%FF, 400, malformed-request",
        "PUT, /v1/jobs/a%2Fb, 400, malformed-request",
        "GET, /v1/jobs/none, 404, job-not-found",
        "DELETE, /v1/cluster/replicas/none, 404, replica-not-found",
        "PATCH, /v1/jobs/none?ttl=1h, 404, job-not-found",
        "GET, /v1/jobs/none?wait=1h, 404, job-not-found",
        "POST, /v1/jobs?output=none/a, 404, store-not-found",
        "GET, /v1/none, 404, no-such-call",
        "GET, /v1/sort, 405, no-such-call",
        "POST, /v1/sort?by=:number, 422, invalid-record",
        "POST, /v1/sort?format=csv&by=none, 422, field-not-found"
    })
    void aCommonErrorHasItsCode(String method, String target, int status, String code) {
        client.send(method, target, BodyPublishers.ofString("x\ny\n")).expectProblem(status, code);
    }

    @Test
    void anErrorInHeadersOrStateHasItsCode() {
        client.post("/v1/sort", "x\n", "Content-Encoding", "br").expectProblem(415, "unsupported-body");
        client.post("/v1/sort", "b".repeat(1 << 20) + "\n").expectProblem(413, "record-too-large");
        client.put("/v1/jobs/taken", "x\n").expect(201);
        client.put("/v1/jobs/taken", "x\n").expectProblem(409, "job-exists");
        client.get("/v1/jobs/taken/result", "If-Match", "\"other\"").expectProblem(412, "precondition-failed");
        client.get("/v1/jobs/taken/result", "Range", "bytes=9-").expectProblem(416, "range-not-satisfiable");
        client.delete("/v1/jobs/taken").expect(204);
    }

    @Test
    void aWrongMethodIsToldTheRightOnes() {
        Response answer = client.put("/v1/jobs", "x\n").expect(405);
        assertThat(answer.detail()).contains("GET, POST", "PUT /v1/jobs/{id}");
        assertThat(answer.header("Allow")).contains("GET", "POST");
        assertThat(client.get("/v1/sort").expect(405).detail()).endsWith("POST, PUT.");
    }

    @ParameterizedTest
    @CsvSource({"identity, 200", "GZIP, 200", "zstd, 200", "br, 415", "'gzip, br', 415"})
    void anUnknownEncodingIsRefused(String encoding, int status) {
        client.post("/v1/sort", "x\n", "Content-Encoding", encoding).expect(status);
    }

    @Test
    void aFormIsRefused() {
        Response answer = client.post("/v1/sort", "--x--", "Content-Type", "multipart/form-data; boundary=x");
        assertThat(answer.expect(415).detail()).contains("curl -T");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/html", "nonsense"})
    void acceptAndAnOddContentTypeChangeNothing(String type) {
        String[] headers = {"Accept", type, "Content-Type", type};
        assertThat(client.post("/v1/sort", "b\na\n", headers).text()).isEqualTo("a\nb\n");
        client.post("/v1/jobs", "b\na\n", headers).expect(201);
        client.get("/v1/cluster", headers).expect(200);
        client.get("/v1/jobs/none", headers).expect(404);
    }

    @Test
    void aRecordThatIsTooLongIsRefusedWithItsLine() {
        JsonNode problem = client.post("/v1/sort", "a\n" + "b".repeat(1 << 20) + "\n")
                .expect(413)
                .json();
        assertThat(problem.get("line").asInt()).isEqualTo(2);
        assertThat(problem.get("limit").asInt()).isEqualTo(512 << 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/sort", "/v1/jobs"})
    void aBadLineAfterASpillLeavesNothing(String path) {
        String input = ("{\"v\":1,\"s\":\"" + Lines.SECRET.repeat(8) + "\"}\n").repeat(200_000);
        Response answer = client.post(path + "?by=v:number", input + "{\"v\":\"" + Lines.SECRET + "\"}\n");

        assertThat(answer.expect(422).json().get("line").asInt()).isEqualTo(200_001);
        assertThat(answer.json().get("key").asString()).startsWith("v");
        assertThat(client.get("/v1/jobs").json().get("jobs")).isEmpty();
        service.awaitEmpty();
    }

    @Test
    void aBadParameterIsRefusedBeforeTheUpload() throws IOException {
        try (RawConnection wire = new RawConnection(
                service, "PUT /v1/sort?x=1 HTTP/1.1", "Content-Length: 9999", "Expect: 100-continue")) {
            assertThat(wire.read(12)).isEqualTo("HTTP/1.1 400");
        }
    }

    @Test
    void aBarNeedsNoEscape() throws IOException {
        try (RawConnection wire =
                new RawConnection(service, "PUT /v1/sort?delimiter=|&by=2 HTTP/1.1", "Content-Length: 8")) {
            assertThat(wire.send("a|2\nb|1\n").readAll()).endsWith("b|1\na|2\n");
        }
    }

    @Test
    void malformedHttpGetsAProblemToo() throws IOException {
        try (RawConnection wire = new RawConnection(service, "PUT /v1/sort?by=" + Lines.SECRET + " name HTTP/1.1")) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 400").contains("application/problem+json", "\"detail\"");
        }
        try (RawConnection wire = new RawConnection(service, "PUT /v1/sort HTTP/1.1", "Transfer-Encoding: chunked")) {
            assertThat(wire.send("2\r\na\n\r\nno chunk\r\n").readAll())
                    .startsWith("HTTP/1.1 400")
                    .contains("application/problem+json", "\"detail\"");
        }
    }
}
