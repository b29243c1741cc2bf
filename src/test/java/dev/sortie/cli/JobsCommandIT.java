package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.sortie.cli.Commands.Outcome;
import dev.sortie.testing.Ports;
import dev.sortie.testing.Programs;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code sortie jobs} against a service whose store {@code lake} is also a local directory of the command. */
@Tag("slow")
class JobsCommandIT {
    @TempDir
    static Path home;

    private static Service service;
    private static Commands sortie;

    @BeforeAll
    static void startService() throws IOException {
        Files.createDirectories(home.resolve("lake/raw"));
        service = Service.prepare(
                "--sortie.stores.lake.url=" + home.resolve("lake").toUri(), "--sortie.task-size=20KB");
        service.restart();
        sortie = new Commands(home, Map.of("SORTIE_SERVER", service.uri("").toString()));
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @Test
    void aLocalSortWritesTheFilesOfAJob() throws Exception {
        Random random = new Random(1);
        List<String> rows = new ArrayList<>();
        for (int file = 0; file < 3; file++) {
            List<String> own = random.ints(2000, 0, 40)
                    .mapToObj(n -> "%d,\"a\n%x\"\n".formatted(n, random.nextLong()))
                    .toList();
            Files.writeString(home.resolve("lake/raw/" + file + ".csv"), "n,text\n" + String.join("", own));
            rows.addAll(own);
        }
        rows.sort(Comparator.comparingInt(row -> Integer.parseInt(row.substring(0, row.indexOf(',')))));
        String options = " lake/raw/*.csv --by n --split-by n --split-size 2KB --compress gzip -o lake/";
        String submit = "jobs submit day:2031-03-08T00.0+1" + options + "job/ --wait";

        Outcome job = sortie.run(submit);
        assertThat(job.code()).as(job.error()).isZero();
        assertThat(job.out()).containsPattern("(?m)^state +succeeded$").containsPattern("(?m)^outputRecords +6000$");
        assertThat(sortie.run(submit)).isEqualTo(job);
        assertThat(sortie.run("sort" + options + "local/")).isEqualTo(new Outcome(0, "", ""));
        Programs.run(
                "diff",
                "-r",
                home.resolve("lake/job").toString(),
                home.resolve("lake/local").toString());

        StringBuilder result = new StringBuilder();
        for (JsonNode file : JsonMapper.shared()
                .readTree(home.resolve("lake/local/_manifest.json"))
                .path("files")) {
            Path path = home.resolve("lake/local").resolve(file.path("path").asString());
            try (InputStream part = new GZIPInputStream(Files.newInputStream(path))) {
                result.append(new String(part.readAllBytes(), UTF_8).replaceFirst("^n,text\n", ""));
            }
        }
        assertThat(result.toString()).isEqualTo(String.join("", rows));
    }

    @Test
    void looksRecordsUp() throws Exception {
        service.client()
                .put("/v1/jobs/tags?by=tag,n&unique=true", "tag,n\n--to,1\n--to,2\n,3\na&b+c,4\n")
                .expect(201);
        assertThat(sortie.run("jobs get tags --key --to --key 2")).isEqualTo(new Outcome(0, "tag,n\n--to,2\n", ""));
        assertThat(sortie.run("jobs get --key= tags").out()).isEqualTo("tag,n\n,3\n");
        assertThat(sortie.run("jobs get tags --from a&b+c --limit 1").out()).isEqualTo("tag,n\na&b+c,4\n");
        assertThat(sortie.run("jobs status tags").out()).containsPattern("(?m)^unique +tag:text,n:number:as-written$");

        Outcome refused = sortie.run("jobs get tags --key a --from 1x2 -o none.csv");
        assertThat(refused.error()).contains("\"1x2\"", "number").hasLineCount(1);
        assertThat(refused.code()).isEqualTo(2);
        assertThat(home.resolve("none.csv")).doesNotExist();
    }

    @Test
    void aFailedJobExitsAsALocalSortDoes() throws Exception {
        Files.writeString(home.resolve("lake/bad.csv"), "n\n3\nthree\n");
        Outcome job = sortie.run("jobs submit bad --header lake/bad.csv --by n:number --wait");
        Outcome local = sortie.run("sort --local lake/bad.csv --header --by n:number");
        assertThat(job.error()).startsWith("sortie: lake/bad.csv:3: ").isEqualTo(local.error());
        assertThat(job.code()).isEqualTo(3);

        Outcome status = sortie.run("jobs status bad --json");
        assertThat(JsonMapper.shared()
                        .readTree(status.out())
                        .at("/problem/line")
                        .asInt())
                .isEqualTo(3);
        assertThat(status.code()).isEqualTo(3);
        assertThat(sortie.run("jobs list --state succeeded").out())
                .startsWith("id\t")
                .doesNotContain("\nbad\t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jobs submit x a.csv                     | 2 | a.csv: A job reads and writes the service's stores
            jobs submit x here/a.csv                | 2 | here/a.csv: There is no store "here"
            jobs submit x lake/none/                | 4 | lake/none/: No file matches
            sort -o d/ --server http://127.0.0.1:1  | 2 | d/: A result from a server goes to one local file
            """)
    void explainsAMistake(String arguments, int code, String message) throws Exception {
        Files.createDirectories(home.resolve("here"));
        Outcome outcome = sortie.run(arguments);
        assertThat(outcome.error()).startsWith("sortie: " + message).hasLineCount(1);
        assertThat(outcome.code()).isEqualTo(code);
    }

    @Test
    void theVariableMakesASortRemote() throws Exception {
        Files.writeString(home.resolve("a"), "b\na\n");
        Outcome unreachable = sortie.with("SORTIE_SERVER", "http://127.0.0.1:" + Ports.reserve())
                .run("sort a");
        assertThat(unreachable.error()).contains("Cannot connect", "add --local");
        assertThat(unreachable.code()).isEqualTo(4);
    }

    /** The job waits for its only part, which comes after the restart. */
    @Test
    void waitsThroughARestartOfTheService() throws Exception {
        service.client().put("/v1/jobs/late?parts=1", "").expect(201);
        AtomicInteger polls = new AtomicInteger();
        HttpServer proxy =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    polls.incrementAndGet();
                    // If the service is down, this throws and so breaks the command's connection.
                    try (InputStream answer = service.uri(
                                    exchange.getRequestURI().toString())
                            .toURL()
                            .openConnection(Proxy.NO_PROXY)
                            .getInputStream()) {
                        byte[] body = answer.readAllBytes();
                        exchange.sendResponseHeaders(200, body.length);
                        exchange.getResponseBody().write(body);
                        exchange.close();
                    }
                });
        proxy.start();
        Process waiting = sortie.start("jobs status late --wait --server http://127.0.0.1:"
                + proxy.getAddress().getPort());
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> polls.get() >= 2);
            service.restart();
            service.client().put("/v1/jobs/late/parts/1", "b\na\n").expect(200);
            Outcome outcome = sortie.outcome(waiting);
            assertThat(outcome.code()).as(outcome.error()).isZero();
            assertThat(outcome.out()).containsPattern("(?m)^state +succeeded$");
        } finally {
            waiting.destroyForcibly();
            proxy.stop(0);
        }
    }
}
