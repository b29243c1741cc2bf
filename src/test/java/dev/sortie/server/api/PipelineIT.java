package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.testing.Programs;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a script needs of a job: to name it, wait for it, find it, keep it, and pass its result on. */
class PipelineIT extends SharedService {
    private JsonNode awaitSuccess(String id) {
        JsonNode job = client.get("/v1/jobs/" + id + "?wait=60s").json();
        assertThat(job.get("state").asString()).as("%s", job).isEqualTo("succeeded");
        return job;
    }

    private static Instant time(JsonNode job, String name) {
        return Instant.parse(job.get(name).asString());
    }

    @Test
    void aWaitEndsWithTheJobOrItsTime() {
        client.put("/v1/jobs/done?parts=1", "").expect(201);
        client.put("/v1/jobs/gone?parts=1", "").expect(201);
        CompletableFuture<JsonNode> done =
                CompletableFuture.supplyAsync(() -> awaitSuccess("done"), Thread::startVirtualThread);
        CompletableFuture<Response> gone =
                CompletableFuture.supplyAsync(() -> client.get("/v1/jobs/gone?wait=1h"), Thread::startVirtualThread);

        assertThat(client.get("/v1/jobs/done?wait=1s").json().get("state").asString())
                .isEqualTo("receiving");
        client.put("/v1/jobs/done/parts/1", "b\na\n").expect(200);
        client.delete("/v1/jobs/gone").expect(204);
        assertThat(done.join().get("outputRecords").asInt()).isEqualTo(2);
        gone.join().expectProblem(404, "job-not-found");
    }

    @Test
    void theListIsFilteredBeforeItIsPaged() {
        client.put("/v1/jobs/s1", "a\n").expect(201);
        client.put("/v1/jobs/f?by=:number", "a\n").expect(422);
        client.put("/v1/jobs/s2", "a\n").expect(201);
        client.put("/v1/jobs/r?parts=1", "").expect(201);

        Map.of("failed", List.of("f"), "receiving", List.of("r"), "writing", List.of())
                .forEach((state, ids) -> assertThat(
                                client.get("/v1/jobs?state=" + state).json().findValuesAsString("id"))
                        .isEqualTo(ids));
        JsonNode first = client.get("/v1/jobs?state=succeeded&limit=1").json();
        JsonNode last = client.get("/v1/jobs?state=succeeded&limit=1&after="
                        + first.get("next").asString())
                .json();
        assertThat(first.findValuesAsString("id")).containsExactly("s2");
        assertThat(last.findValuesAsString("id")).containsExactly("s1");
        assertThat(last.get("next").isNull()).isTrue();
    }

    /** The shared service has a {@code job-ttl} of 24h, and a {@code max-job-ttl} of 36h. */
    @Test
    void theTtlCountsAgainFromSuccessAndCanBeChanged() {
        JsonNode open = client.put("/v1/jobs/a?parts=1", "").json();
        assertThat(time(open, "expiresAt")).isEqualTo(time(open, "createdAt").plus(Duration.ofHours(24)));
        JsonNode later = client.put("/v1/jobs/later?ttl=36h", "a\n").expect(201).json();
        Instant success = time(client.put("/v1/jobs/a/parts/1", "a\n").json(), "expiresAt")
                .minus(Duration.ofHours(24));
        assertThat(success).isAfter(time(later, "createdAt"));

        client.patch("/v1/jobs/a?ttl=37h").expectProblem(400, "invalid-parameter");
        client.patch("/v1/jobs/a?ttl=1s", "If-Match", "\"other\"").expect(412);
        JsonNode changed = client.patch("/v1/jobs/a?ttl=36h").expect(200).json();
        assertThat(time(changed, "expiresAt")).isEqualTo(success.plus(Duration.ofHours(36)));
        assertThat(client.get("/v1/jobs/a").json()).isEqualTo(changed);
    }

    @Test
    @Tag("slow")
    void aShortenedTtlFreesTheDisk() {
        client.put("/v1/jobs/a", "a\n").expect(201);
        client.patch("/v1/jobs/a?ttl=1s").expect(200);
        service.awaitEmpty();
        client.get("/v1/jobs/a").expect(404);
    }

    @Test
    void anIdMayHoldATimestamp() {
        String id = "run.2031-03-08T02:00:00+01:00";
        String job =
                client.put("/v1/jobs/" + id + "?format=csv", "a\n").expect(201).header("Location");
        assertThat(job).isEqualTo("/v1/jobs/" + id);
        Response result = client.get("/v1/jobs/" + URLEncoder.encode(id, UTF_8) + "/result")
                .expectResult("a\n");
        assertThat(result.header("Content-Disposition")).contains("\"" + id + ".sorted.csv\"");
        client.delete(job, "If-Match", result.header("ETag")).expect(204);

        client.put("/v1/jobs/" + "x".repeat(128), "a\n").expect(201);
        client.put("/v1/jobs/" + "x".repeat(129), "a\n").expect(400);
    }

    @ParameterizedTest
    @CsvSource({"'', 3", "&limit=2, 2", "&limit=9, 3", "&unique=k, 2", "&unique=k&limit=1, 1"})
    void aJobShowsItsParametersAndCountsItsResult(String selection, int records) {
        JsonNode job = client.put("/v1/jobs/a?by=k&by=v:desc" + selection, "k;v\n2;a\n1;b\n2;c\n")
                .json();
        assertThat(job.at("/parameters/by")).hasToString("[\"k\",\"v:desc\"]");
        assertThat(job.at("/dialect/delimiter").asString()).isEqualTo(";");
        assertThat(job.required("outputRecords").asInt()).isEqualTo(records);
        assertThat(client.get("/v1/jobs/a/result").text()).hasLineCount(1 + records);
    }

    @Test
    void anUploadWithOutputKeepsNoResult() throws IOException {
        client.put("/v1/jobs/whole?output=lake/pipeline/whole.txt", "b\na\n").expect(201);
        client.put("/v1/jobs/parts?by=n&parts=2&output=lake/pipeline/parts/&split-records=2", "")
                .expect(201);
        client.put("/v1/jobs/parts/parts/1", "n\n3\n1\n").expect(200);
        client.put("/v1/jobs/parts/parts/2", "n\n2\n").expect(200);

        assertThat(awaitSuccess("whole").get("output"))
                .hasToString("{\"path\":\"lake/pipeline/whole.txt\",\"files\":1,\"bytes\":4}");
        assertThat(awaitSuccess("parts").get("outputRecords").asInt()).isEqualTo(3);
        assertThat(client.get("/v1/jobs/parts/result")
                        .expectProblem(409, "no-result")
                        .detail())
                .contains("lake/pipeline/parts/");
        service.awaitEmpty();

        service.deleteJobs();
        Path written = service.lake().resolve("pipeline");
        assertThat(written.resolve("whole.txt")).hasContent("a\nb\n");
        assertThat(written.resolve("parts/part-00000.csv")).hasContent("n\n1\n2\n");
        assertThat(written.resolve("parts/part-00001.csv")).hasContent("n\n3\n");
    }

    @Test
    void anOutputInUseIsRefusedAndLeavesNoJob() throws IOException {
        Path taken = Files.writeString(
                Files.createDirectory(service.lake().resolve("taken")).resolve("a.txt"), "mine\n");
        client.put("/v1/jobs/open?parts=1&output=lake/claimed/in/", "").expect(201);
        for (String output : List.of("taken/a.txt", "taken/", "claimed/in/", "claimed/in/a.txt", "claimed/")) {
            Response refusal =
                    client.put("/v1/jobs/a?output=lake/" + output, "a\n").expectProblem(409, "output-exists");
            assertThat(refusal.json().get("file").asString()).isEqualTo("lake/" + output);
        }
        client.get("/v1/jobs/a").expect(404);
        assertThat(taken).hasContent("mine\n");

        client.delete("/v1/jobs/open").expect(204);
        client.put("/v1/jobs/a?output=lake/claimed/in/", "a\n").expect(201);
        awaitSuccess("a");
    }

    @ParameterizedTest
    @CsvSource({
        "lake/absent.csv, 422, input-not-found",
        "lake/absent/, 422, input-not-found",
        "lake/absent-*.csv, 422, input-not-found",
        "job:absent, 422, input-not-found",
        "job:, 400, invalid-parameter",
        "lake/a**b, 400, invalid-parameter",
        "lake/a&output=lake/b&copies=2, 400, invalid-parameter",
        "pond/a.csv, 404, store-not-found"
    })
    void anInputThatIsNotThereLeavesNoJob(String input, int status, String code) {
        client.put("/v1/jobs/a?input=" + input, "").expectProblem(status, code);
        client.get("/v1/jobs/a").expect(404);
    }

    @Test
    @Tag("slow")
    void theManualsNightlyScriptCanBeRunAgain() throws IOException {
        Programs.require("curl");
        Programs.require("jq");
        String[] script = {
            "env", "no_proxy=*", "SORTIE_SERVER=" + service.uri(""), "docs/examples/nightly.sh", "2031-03-08"
        };
        String early = "{\"ts\":\"2031-03-08T09:00:00+02:00\"}\n";
        String late = "{\"ts\":\"2031-03-08T08:00:00Z\"}\n";
        assertThatThrownBy(() -> Programs.run(script)).hasMessageContaining("input-not-found");

        Path raw = Files.createDirectories(service.lake().resolve("raw/2031-03-08"));
        Files.writeString(raw.resolve("a.ndjson"), late);
        Files.writeString(raw.resolve("b.ndjson"), "{\"ts\":\"soon\"}\n");
        assertThatThrownBy(() -> Programs.run(script)).hasMessageContaining("lake/raw/2031-03-08/b.ndjson");

        Files.writeString(raw.resolve("b.ndjson"), early);
        Programs.run(script);
        assertThat(service.lake().resolve("sorted/2031-03-08/part-00000.ndjson"))
                .hasContent(early + late);
        Programs.run(script);

        Path manifest = service.lake().resolve("sorted/2031-03-08/_manifest.json");
        Path aside = Files.move(manifest, manifest.resolveSibling(".aside"));
        assertThatThrownBy(() -> Programs.run(script)).hasMessageContaining("has been deleted");
        Files.move(aside, manifest);
        client.delete("/v1/jobs/nightly-2031-03-08").expect(204);
        Programs.run(script);
    }

    @Test
    void filesThatCannotBeJoinedOrSoNamedFailTheJob() throws IOException {
        Path odd = Files.createDirectories(service.lake().resolve("odd"));
        Files.writeString(odd.resolve("a.csv"), "3,30\n1,10\n");
        Files.writeString(odd.resolve("b.tsv"), "4\t40\n2\t20\n");
        Files.writeString(odd.resolve("c.csv"), "4,40\r2,20\r");
        Map<String, String> causes = Map.of(
                "input=lake/odd/b.tsv", "this input is tsv, but the first is csv",
                "input=lake/odd/c.csv", "a lone CR",
                "output=lake/odd.ndjson", "The result is csv");
        causes.forEach((more, cause) -> {
            client.put("/v1/jobs/odd?by=2&header=false&input=lake/odd/a.csv&" + more, "")
                    .expect(202);
            assertThat(client.get("/v1/jobs/odd?wait=60s")
                            .json()
                            .at("/problem/detail")
                            .asString(""))
                    .contains(cause);
        });
    }

    @Test
    void aResultIsTheInputOfTheNextJob() throws IOException {
        Files.writeString(service.lake().resolve("more.csv"), "k;v\n0;b\n");
        client.put("/v1/jobs/a+1?by=k&parts=1", "").expect(201);
        String next = "/v1/jobs/next?by=v:desc&input=job:a%2B1&input=lake/more.csv";
        client.put(next, "").expectProblem(409, "no-result");

        client.put("/v1/jobs/a+1/parts/1", "k;v\n2;b\n3;c\n1;b\n").expect(200);
        client.put(next, "").expect(202);
        awaitSuccess("next");
        client.delete("/v1/jobs/a+1").expect(204);
        client.get("/v1/jobs/next/result").expectResult("k;v\n3;c\n1;b\n2;b\n0;b\n");
    }
}
