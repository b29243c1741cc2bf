package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A job's life, from its upload to its end. */
class JobsIT extends SharedService {
    @Test
    void aJobIsSubmittedReadTwiceAndDeleted() {
        Response created =
                client.post("/v1/jobs?by=n:desc&ttl=30m", "n\n9\n10\n").expect(201);
        String path = created.header("Location");
        JsonNode job = client.get(path).json();

        assertThat(job).isEqualTo(created.json());
        assertThat(job.get("state").asString()).isEqualTo("succeeded");
        assertThat(job.get("format").asString()).isEqualTo("csv");
        assertThat(job.get("order").asString()).isEqualTo("n:number:desc");
        assertThat(job.get("inputBytes").asInt()).isEqualTo(7);
        assertThat(job.get("inputRecords").asInt()).isEqualTo(2);
        assertThat(Instant.parse(job.get("expiresAt").asString()))
                .isBetween(
                        Instant.parse(job.get("createdAt").asString()).plus(Duration.ofMinutes(30)),
                        Instant.now().plus(Duration.ofMinutes(30)));
        for (int i = 0; i < 2; i++) {
            Response result = client.get(path + "/result");
            assertThat(result.text()).isEqualTo("n\n10\n9\n");
            assertThat(result.header("Sortie-Records")).isEqualTo("2");
            assertThat(result.header("Content-Length")).isEqualTo("7");
        }

        client.delete(path).expect(204);
        service.awaitEmpty();
        client.get(path).expect(404);
        client.get(path + "/result").expect(404);
        client.delete(path).expect(404);
    }

    @Test
    void anInputFarBeyondMemoryIsMergedDownToTheFanIn() {
        String input = Lines.random(700_000);
        String sorted = Lines.sorted(input);
        client.put("/v1/jobs/large", input).expect(201);

        assertThat(client.get("/v1/jobs/large/result").text().equals(sorted)).isTrue();
        assertThat(client.get("/v1/jobs/large").json().at("/stats/mergePasses").asInt())
                .isPositive();
        assertThat(client.post("/v1/sort", input).text().equals(sorted)).isTrue();
    }

    @Test
    void aResultWaitsWhileTheJobIsSorting() {
        String input = submitMorePartsThanTheFanIn();
        assertThat(client.get("/v1/jobs/many/result").text().equals(Lines.sorted(input)))
                .isTrue();
    }

    @Test
    void aJobDeletedWhileSortingLeavesNothing() {
        submitMorePartsThanTheFanIn();
        client.delete("/v1/jobs/many").expect(204);
        service.awaitEmpty();
    }

    private String submitMorePartsThanTheFanIn() {
        String part = Lines.random(20_000);
        client.put("/v1/jobs/many?parts=6", "").expect(201);
        IntStream.rangeClosed(1, 5).forEach(number -> client.put("/v1/jobs/many/parts/" + number, part));
        assertThat(client.put("/v1/jobs/many/parts/6", part).json().get("state").asString())
                .isEqualTo("sorting");
        return part.repeat(6);
    }

    @Test
    void anIdIsFreeAgainOnlyIfItsJobFailed() {
        client.put("/v1/jobs/a?by=v", "{\"v\":1}\n{").expect(422);
        JsonNode failed = client.get("/v1/jobs/a").json();
        assertThat(failed.get("state").asString()).isEqualTo("failed");
        assertThat(failed.at("/problem/line").asInt()).isEqualTo(2);
        client.get("/v1/jobs/a/result").expect(409);

        client.put("/v1/jobs/a", "b\na\n").expect(201);
        client.put("/v1/jobs/a", "c\n").expect(409);
        assertThat(client.get("/v1/jobs/a/result").text()).isEqualTo("a\nb\n");
    }

    @Test
    void theListIsPagedNewestFirstThoughJobsAreDeleted() {
        IntStream.rangeClosed(1, 6)
                .forEach(i -> client.put("/v1/jobs/j" + i, "x\n").expect(201));
        List<String> seen = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = client.get("/v1/jobs?limit=2" + after).json();
            assertThat(page.get("jobs")).hasSize(2);
            seen.addAll(page.findValuesAsString("id"));
            client.delete("/v1/jobs/" + seen.getLast()).expect(204);
            after = page.get("next").isNull()
                    ? null
                    : "&after=" + page.get("next").asString();
        }
        assertThat(seen).containsExactly("j6", "j5", "j4", "j3", "j2", "j1");
    }

    @Test
    void anExpiredJobFreesItsDisk() {
        client.put("/v1/jobs/brief?ttl=1s", "x\n").expect(201);
        service.awaitEmpty();
        client.get("/v1/jobs/brief").expect(404);
    }

    @Test
    void partNumbersSetTheInputOrder() {
        client.put("/v1/jobs/p?by=k&parts=3", "").expect(201);
        client.put("/v1/jobs/p/parts/1", "k,v\n2,a\n1,a\n").expect(200);
        client.put("/v1/jobs/p/parts/3", "k,v\n1,c\n").expect(200);
        client.put("/v1/jobs/p/parts/3", "k,v\n1,c\n").expect(409);
        client.put("/v1/jobs/p/parts/4", "k,v\n").expect(400);
        client.get("/v1/jobs/p/result").expect(409);
        Response bad = client.put("/v1/jobs/p/parts/2", "k,v\n\"1,b\n").expect(422);
        assertThat(bad.json().get("part").asInt()).isEqualTo(2);

        client.put("/v1/jobs/p/parts/2", "k,v\n1,b\n").expect(200);
        assertThat(client.get("/v1/jobs/p/result").text()).isEqualTo("k,v\n1,a\n1,b\n1,c\n2,a\n");
    }

    @Test
    void anUploadShowsItsProgressAndStopsWhenDeleted() throws IOException {
        String half = Lines.random(30_000);
        try (RawConnection upload =
                new RawConnection(service, "PUT /v1/jobs/slow HTTP/1.1", "Content-Length: " + 2 * half.length())) {
            upload.send(half);
            await().until(() ->
                    client.get("/v1/jobs/slow").json().path("inputRecords").asInt(0) > 0);
            assertThat(client.get("/v1/jobs/slow").json().get("state").asString())
                    .isEqualTo("receiving");
            client.delete("/v1/jobs/slow").expect(204);
            assertThat(upload.send(half).readAll()).startsWith("HTTP/1.1 404");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&unique=true", "&limit=15000"})
    void pagesShardsAndRangesAreCutFromTheWhole(String selection) {
        String input = Lines.random(20_000);
        client.put("/v1/jobs/cut?header=true" + selection, "top\n" + input).expect(201);
        String path = "/v1/jobs/cut/result";
        String records =
                Lines.sorted(input).substring(0, (selection.contains("limit") ? 15_000 : 20_000) * Lines.LENGTH);
        String whole = "top\n" + records;

        assertThat(client.get(path + "?offset=12345&limit=3").text())
                .isEqualTo("top\n" + records.substring(12_345 * Lines.LENGTH, 12_348 * Lines.LENGTH));
        assertThat(client.get(path + "?offset=99999").text()).isEqualTo("top\n");
        assertThat(IntStream.rangeClosed(1, 3)
                        .mapToObj(shard ->
                                client.get(path + "?shards=3&shard=" + shard).text())
                        .collect(Collectors.joining()))
                .isEqualTo(whole);
        assertThat(client.get(path, "Range", "bytes=1-2").expect(206).text()).isEqualTo("op");
        assertThat(client.get(path, "Range", "bytes=777777-778000").text())
                .isEqualTo(whole.substring(777_777, 778_001));
        assertThat(client.get(path, "Range", "bytes=-5").text()).isEqualTo("....\n");
        assertThat(client.get(path, "Range", "bytes=9999999-").expect(416).header("Content-Range"))
                .isEqualTo("bytes */" + whole.length());
        assertThat(client.get(path, "Range", "bytes=1-2", "If-Range", "\"old\"").text())
                .isEqualTo(whole);
        assertThat(client.send("HEAD", path, BodyPublishers.noBody())
                        .expect(200)
                        .header("Content-Length"))
                .isIn(null, String.valueOf(whole.length()));
    }
}
