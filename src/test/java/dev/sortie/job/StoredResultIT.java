package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Curl;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading a result that lies in several runs: in slices, after a break, and while it is damaged, deleted or expires. */
@Tag("slow")
class StoredResultIT extends SharedService {
    private static final String HEADER = "k,v\n";
    private static final String RESULT = "/v1/jobs/a/result";

    /** Far more than the buffers of a connection hold. */
    private static final String LARGE = Lines.random(200_000);

    private static final String LARGE_SORTED = Lines.sorted(LARGE);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"100000, ''", "1, ''", "2000, &unique=true", "1, &unique=true", "2000, &unique=true&keep=last&limit=900"
    })
    void randomSlicesEqualThoseOfTheWhole(int keys, String selection) {
        Random random = new Random(keys);
        List<String> rows = submitInParts(random, keys, selection);
        String whole = HEADER + String.join("", rows);
        assertThat(client.get(RESULT).text()).isEqualTo(whole);

        for (int round = 0; round < 15; round++) {
            int offset = random.nextInt(rows.size() + 2);
            int limit = random.nextInt(1 << random.nextInt(14));
            String page = RESULT + "?offset=" + offset + "&limit=" + limit;
            String expected = HEADER + rows.stream().skip(offset).limit(limit).collect(Collectors.joining());
            assertThat(client.get(page).text()).as(page).isEqualTo(expected);
            checkRange(random, page, expected);
            checkRange(random, RESULT, whole);
        }
        for (int shards : List.of(1, random.nextInt(2, 6), random.nextInt(6, 20))) {
            StringBuilder joined = new StringBuilder();
            for (int shard = 1; shard <= shards; shard++) {
                joined.append(client.get(RESULT + "?shards=" + shards + "&shard=" + shard)
                        .expect(200)
                        .text());
            }
            assertThat(joined.toString()).as("%d shards", shards).isEqualTo(whole);
        }
    }

    /** Gives the rows that the result must have. */
    private List<String> submitInParts(Random random, int keys, String selection) {
        Map<Integer, List<String>> groups = new TreeMap<>();
        client.put("/v1/jobs/a?format=csv&by=k:number&parts=3" + selection, "").expect(201);
        for (int part = 1; part <= 3; part++) {
            StringBuilder body = new StringBuilder(HEADER);
            for (int line = 0; line < 2000; line++) {
                int key = random.nextInt(keys);
                String row = key + "," + part + "-" + line + "x".repeat(random.nextInt(60)) + "\n";
                groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(row);
                body.append(row);
            }
            client.put("/v1/jobs/a/parts/" + part, body.toString()).expect(200);
        }
        return groups.values().stream()
                .flatMap(group -> selection.isEmpty()
                        ? group.stream()
                        : Stream.of(selection.contains("keep=last") ? group.getLast() : group.getFirst()))
                .limit(selection.contains("limit") ? 900 : Long.MAX_VALUE)
                .toList();
    }

    private void checkRange(Random random, String target, String whole) {
        int first = random.nextInt(whole.length());
        int last = Math.min(whole.length() - 1, first + random.nextInt(1 << random.nextInt(18)));
        Response answer =
                client.get(target, "Range", "bytes=" + first + "-" + last).expect(206);
        assertThat(answer.header("Content-Range")).isEqualTo("bytes " + first + "-" + last + "/" + whole.length());
        assertThat(answer.text())
                .as("%s, bytes %d-%d", target, first, last)
                .isEqualTo(whole.substring(first, last + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?unique=true"})
    void damageBreaksADownloadWhichCurlResumesOnceItIsFixed(String selection) throws Exception {
        client.put("/v1/jobs/a" + selection, LARGE).expect(201);
        Path run = firstRun();
        byte[] whole = Files.readAllBytes(run);
        byte[] damaged = whole.clone();
        damaged[whole.length / 2] ^= 4;
        Files.write(run, damaged);
        Path output = directory.resolve("output");

        assertThat(Curl.run(service, RESULT, "-o", output.toString()).exitCode())
                .isNotZero();
        assertThat(Files.size(output)).isBetween(1L, LARGE.length() - 1L);
        assertThat(LARGE_SORTED.startsWith(Files.readString(output))).isTrue();
        assertThat(takeLog()).contains("is damaged");

        Files.write(run, whole);
        assertThat(Curl.run(service, RESULT, "-C", "-", "-o", output.toString(), "-w", "%{http_code}"))
                .isEqualTo(new Curl(0, "206"));
        assertThat(Files.readString(output).equals(LARGE_SORTED)).isTrue();
    }

    @Test
    void aRunThatIsCutOffIsAProblem() throws IOException {
        client.put("/v1/jobs/a", Lines.random(1000)).expect(201);
        Files.write(firstRun(), Arrays.copyOf(Files.readAllBytes(firstRun()), 50_000));

        client.get(RESULT).expect(500);
        client.get(RESULT, "Range", "bytes=5-").expect(500);
        assertThat(takeLog()).contains("The storage failed");
    }

    private Path firstRun() throws IOException {
        return service.runs().getFirst();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDownloadBreaksOffWhenItsJobIsDeletedOrExpires(boolean expires) throws Exception {
        client.put("/v1/jobs/a" + (expires ? "?ttl=5s" : ""), LARGE).expect(201);
        try (RawConnection download = new RawConnection(service, "GET " + RESULT + " HTTP/1.1")) {
            String start = download.read(1000);
            assertThat(start).startsWith("HTTP/1.1 200").contains("Content-Length: " + LARGE.length());
            if (!expires) {
                client.delete("/v1/jobs/a").expect(204);
            }
            // A download looks for its job only five times a second.
            await().during(Duration.ofMillis(300)).until(() -> service.files().isEmpty());
            client.get(RESULT).expect(404);

            String body = start.substring(start.indexOf("\r\n\r\n") + 4) + download.readAll();
            assertThat(body.length()).isLessThan(LARGE.length());
            assertThat(LARGE_SORTED.startsWith(body)).isTrue();
        }
    }

    @Test
    void aPartOfADeletedJobDoesNotGetIntoTheNextOfThatName() throws IOException {
        client.put("/v1/jobs/a?parts=1", "").expect(201);
        try (RawConnection upload = new RawConnection(
                service, "PUT /v1/jobs/a/parts/1 HTTP/1.1", "Content-Length: " + (LARGE.length() + 2))) {
            upload.send(LARGE);
            await().until(() -> !service.runs().isEmpty());
            client.delete("/v1/jobs/a").expect(204);
            client.put("/v1/jobs/a?parts=1", "").expect(201);
            assertThat(upload.send("z\n").readAll()).startsWith("HTTP/1.1 404");
        }
        client.put("/v1/jobs/a/parts/1", "b\na\n").expect(200);
        assertThat(client.get(RESULT).text()).isEqualTo("a\nb\n");
    }
}
