package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Preconditions, caching, content codings and partial uploads, as RFC 9110 and RFC 9111 have them. */
class HttpSemanticsIT extends SharedService {
    private static final String INPUT = "b\na\n";
    private static final String SORTED = "a\nb\n";
    private static final String RESULT = "/v1/jobs/done/result";

    private String tag;

    @BeforeEach
    void makeJobs() {
        client.put("/v1/jobs/done", INPUT).expect(201);
        client.put("/v1/jobs/failed?by=:number", INPUT).expect(422);
        client.put("/v1/jobs/open?parts=2", "").expect(201);
        client.put("/v1/jobs/open/parts/1", INPUT).expect(200);
        tag = client.get(RESULT).header("ETag");
    }

    /** TAG stands for the ETag of the result of the job "done". */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | /v1/jobs/done/result               | If-None-Match       | *                             | 304
            HEAD   | /v1/jobs/done/result               | If-None-Match       | *                             | 304
            GET    | /v1/jobs/done/result?compress=gzip | If-None-Match       | *                             | 304
            GET    | /v1/jobs/done/result               | If-None-Match       | "x", W/TAG                    | 304
            GET    | /v1/jobs/done/result               | If-None-Match       | "x"                           | 200
            GET    | /v1/jobs/open/result               | If-None-Match       | *                             | 409
            GET    | /v1/jobs/done/result               | If-Match            | *                             | 200
            GET    | /v1/jobs/done/result               | If-Match            | W/TAG                         | 412
            GET    | /v1/jobs/done/result               | If-Modified-Since   | Fri, 01 Jan 2100 00:00:00 GMT | 200
            GET    | /v1/jobs/done/result               | If-Unmodified-Since | Sat, 01 Jan 2000 00:00:00 GMT | 200
            GET    | /v1/jobs/done                      | If-None-Match       | *                             | 304
            GET    | /v1/jobs/done                      | If-None-Match       | TAG                           | 200
            GET    | /v1/jobs/done                      | If-Match            | "x"                           | 412
            GET    | /v1/jobs/none                      | If-Match            | "x"                           | 404
            GET    | /v1/jobs                           | If-Match            | "x"                           | 412
            GET    | /v1/cluster                        | If-None-Match       | *                             | 304
            DELETE | /v1/jobs/done                      | If-Match            | "x", TAG                      | 204
            DELETE | /v1/jobs/done                      | If-Match            | *                             | 204
            DELETE | /v1/jobs/done                      | If-Match            | W/TAG                         | 412
            DELETE | /v1/jobs/done                      | If-Match            | unquoted                      | 412
            DELETE | /v1/jobs/done                      | If-None-Match       | *                             | 412
            DELETE | /v1/jobs/done                      | If-None-Match       | TAG                           | 412
            DELETE | /v1/jobs/none                      | If-Match            | *                             | 404
            DELETE | /v1/cluster/replicas/local         | If-Match            | "x"                           | 409
            PUT    | /v1/jobs/none                      | If-None-Match       | *                             | 201
            PUT    | /v1/jobs/done                      | If-None-Match       | *                             | 412
            PUT    | /v1/jobs/failed                    | If-None-Match       | *                             | 412
            PUT    | /v1/jobs/failed                    | If-Match            | *                             | 201
            PUT    | /v1/jobs/failed                    | If-Match            | TAG                           | 412
            PUT    | /v1/jobs/none                      | If-Match            | *                             | 412
            PUT    | /v1/jobs/none?limit=x              | If-Match            | *                             | 400
            PUT    | /v1/jobs/open/parts/1              | If-None-Match       | *                             | 412
            PUT    | /v1/jobs/open/parts/2              | If-None-Match       | *                             | 200
            PUT    | /v1/jobs/open/parts/2              | If-Match            | *                             | 412
            POST   | /v1/jobs                           | If-Match            | "x"                           | 412
            POST   | /v1/sort                           | If-Match            | *                             | 412
            PUT    | /v1/sort                           | If-None-Match       | *                             | 200
            POST   | /v1/preview                        | If-Match            | *                             | 412
            POST   | /v1/jobs/done/pass                 | If-Match            | *                             | 412
            """)
    void preconditionsAreEvaluated(String method, String target, String header, String value, int status) {
        String before = client.get("/v1/jobs").text();
        String body = method.startsWith("P") ? INPUT : "";
        client.send(method, target, BodyPublishers.ofString(body), header, value.replace("TAG", tag))
                .expect(status);
        if (status >= 300) {
            assertThat(client.get("/v1/jobs").text()).isEqualTo(before);
        }
    }

    @Test
    void anOldTagDoesNotDeleteTheNextJobOfThatId() {
        client.delete("/v1/jobs/done", "If-Match", tag).expect(204);
        client.put("/v1/jobs/done", INPUT).expect(201);
        client.delete("/v1/jobs/done", "If-Match", tag).expect(412);
        client.get(RESULT).expectResult(SORTED);
    }

    @Test
    void ifMatchMayHaveSeveralLinesAndComesBeforeIfNoneMatch() {
        client.get(RESULT, "If-Match", "\"x\"", "If-Match", tag).expect(200);
        client.get(RESULT, "If-Match", "\"x\"", "If-None-Match", tag).expect(412);
    }

    @Test
    void onlyTheCallersOwnCacheMayKeepAResult() {
        for (Response answer : List.of(
                client.get(RESULT).expect(200),
                client.get(RESULT, "Range", "bytes=2-", "If-Range", tag).expect(206),
                client.get(RESULT, "If-None-Match", tag).expect(304))) {
            assertThat(answer.headers().allValues("Cache-Control")).containsExactly("private, no-cache");
            assertThat(answer.header("ETag")).isEqualTo(tag);
        }
    }

    @Test
    void noCacheMayKeepOtherAnswers() {
        for (Response answer : List.of(
                client.get("/v1/jobs"),
                client.get("/v1/jobs/done"),
                client.get("/v1/jobs/none"),
                client.get(RESULT, "Range", "bytes=99-"),
                client.get("/v1/cluster"),
                client.get("/actuator/prometheus"),
                client.post("/v1/sort", INPUT),
                client.post("/v1/preview", INPUT),
                client.post("/v1/jobs", INPUT))) {
            assertThat(answer.headers().allValues("Cache-Control"))
                    .as(answer.text())
                    .containsExactly("no-store");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/openapi.yaml"})
    void theServicesOwnFilesMayBeKept(String path) {
        assertThat(client.get(path).headers().allValues("Cache-Control")).containsExactly("no-cache");
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, /v1/jobs/new",
        "POST, /v1/jobs",
        "PUT, /v1/jobs/open/parts/2",
        "PUT, /v1/sort",
        "POST, /v1/preview"
    })
    void aPieceOfAFileIsRefused(String method, String target) {
        String before = client.get("/v1/jobs").text();
        Response answer = client.send(method, target, BodyPublishers.ofString(INPUT), "Content-Range", "bytes 4-7/8");
        assertThat(answer.expect(400).detail()).contains("Content-Range", "parts=N");
        assertThat(client.get("/v1/jobs").text()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-gzip", "X-GZIP", "gzip,", "identity, gzip"})
    void gzipIsKnownInEverySpelling(String encoding) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(INPUT.getBytes(UTF_8));
        }
        client.send("POST", "/v1/sort", BodyPublishers.ofByteArray(bytes.toByteArray()), "Content-Encoding", encoding)
                .expectResult(SORTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"br", "x-compress", "gzip, gzip"})
    void otherCodingsAreRefused(String encoding) {
        assertThat(client.post("/v1/sort", INPUT, "Content-Encoding", encoding)
                        .expect(415)
                        .detail())
                .contains(encoding);
    }
}
