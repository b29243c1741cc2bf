package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sortie.cli.Commands.Outcome;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The command line as a process, against a service with a key. */
@Tag("slow")
class RemoteCommandIT {
    private static final String KEY = "the-key-that-alice-has";
    private static final String KEY_OF_BOB = "the-key-that-bob-has";
    private static final String[] AUTHORIZED = {"Authorization", "Bearer " + KEY};
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Service service;
    private static String url;

    @TempDir
    Path home;

    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    @BeforeAll
    static void startService() throws IOException {
        service = Service.prepare("--sortie.api-keys.alice=" + KEY, "--sortie.api-keys.bob=" + KEY_OF_BOB);
        service.restart();
        url = service.uri("").toString();
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @Test
    void equalsTheLocalSortThroughRefusalsAndBreaks() throws Exception {
        Random random = new Random(1);
        for (String name : List.of("a.csv", "b.csv")) {
            Files.writeString(
                    home.resolve(name),
                    random.ints(25_000, 0, 1000)
                            .mapToObj(n -> n + "," + new BigInteger(840, random).toString(16) + "\n")
                            .collect(Collectors.joining("", "n,text\n", "")));
        }
        HttpServer proxy = startBadProxy();
        try {
            String sort = "sort a.csv b.csv --by n --server http://127.0.0.1:"
                    + proxy.getAddress().getPort();
            assertThat(run(sort + " -o remote.csv")).isEqualTo(new Outcome(0, "", ""));
            assertThat(seen).contains("busy", "broken upload", "resumed shard=1&shards=2", "resumed shard=2&shards=2");
            assertThat(run("sort a.csv b.csv --by n -o local.csv").code()).isZero();
            assertThat(home.resolve("remote.csv")).hasSameBinaryContentAs(home.resolve("local.csv"));

            Outcome compressed = run(sort + " -o remote.csv.gz");
            assertThat(compressed.code()).isEqualTo(4);
            assertThat(compressed.error()).contains("cannot be resumed");
            assertThat(home.resolve("remote.csv.gz")).doesNotExist();
            assertThat(jobs()).isEmpty();
        } finally {
            proxy.stop(0);
        }
    }

    @Test
    void sharesAJob() throws Exception {
        Commands bob = commands().with("SORTIE_API_KEY", KEY_OF_BOB).with("SORTIE_SERVER", url);
        service.client()
                .put("/v1/jobs/own", "b\na\n", "Authorization", "Bearer " + KEY_OF_BOB)
                .expect(201);
        assertThat(bob.run("jobs submit shared job:own --readers alice,carol --wait")
                        .code())
                .isZero();

        String ofBob = " --owner bob --server " + url;
        assertThat(run("jobs status shared" + ofBob).out()).containsPattern("(?m)^owner +bob\nreaders +alice,carol$");
        assertThat(run("jobs list" + ofBob).out()).hasLineCount(2).contains("shared");
        assertThat(run("jobs get shared" + ofBob)).isEqualTo(new Outcome(0, "a\nb\n", ""));
        assertThat(run("jobs delete shared" + ofBob).error()).contains("Only its owner");
    }

    /** The result is large enough for shards, which would ignore the options. */
    @Test
    void aLookupIsResumedAndNotSharded() throws Exception {
        List<String> rows = IntStream.range(-5000, 5000)
                .mapToObj(n -> "\"a,b\"," + n + "," + "x".repeat(1000) + "\n")
                .toList();
        service.client()
                .put("/v1/jobs/large?by=k,n", "k,n,text\n" + String.join("", rows), AUTHORIZED)
                .expect(201);
        HttpServer proxy = startBadProxy();
        try {
            String get = "jobs get large -o found.csv --server http://127.0.0.1:"
                    + proxy.getAddress().getPort();
            assertThat(run(get + " --key a,b --from -300 --to=-100 --offset 20"))
                    .isEqualTo(new Outcome(0, "", ""));
            assertThat(home.resolve("found.csv")).hasContent("k,n,text\n" + String.join("", rows.subList(4720, 4900)));
            assertThat(seen).contains("resumed from=-300&key=a,b&offset=20&to=-100");

            assertThat(run(get + " --limit 2")).isEqualTo(new Outcome(0, "", ""));
            assertThat(home.resolve("found.csv")).hasContent("k,n,text\n" + rows.get(0) + rows.get(1));
        } finally {
            proxy.stop(0);
            service.client().delete("/v1/jobs/large", AUTHORIZED).expect(204);
        }
    }

    private HttpServer startBadProxy() throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", this::relayBadly);
        proxy.setExecutor(Thread::startVirtualThread);
        proxy.start();
        return proxy;
    }

    /** Refuses part 1 once, drops part 2 once, and breaks each download once, halfway. */
    private void relayBadly(HttpExchange exchange) throws IOException {
        String target = exchange.getRequestURI().toString();
        byte[] sent = exchange.getRequestBody().readAllBytes();
        if (target.endsWith("/parts/1") && seen.add("busy")) {
            exchange.getResponseHeaders().add("Retry-After", "1");
            exchange.sendResponseHeaders(429, -1);
            return;
        }
        if (target.endsWith("/parts/2") && seen.add("broken upload")) {
            throw new IOException("dropped");
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(service.uri(target))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(sent));
        for (String name : List.of("Authorization", "Content-Type", "Range", "If-Range", "If-Match")) {
            exchange.getRequestHeaders().getOrDefault(name, List.of()).forEach(value -> request.header(name, value));
        }
        HttpResponse<byte[]> answer = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        for (String name : List.of("ETag", "Content-Range", "Content-Length")) {
            answer.headers()
                    .firstValue(name)
                    .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
        }
        if (answer.statusCode() == 206) {
            seen.add("resumed " + exchange.getRequestURI().getQuery());
        }
        byte[] body = answer.body();
        exchange.sendResponseHeaders(answer.statusCode(), body.length == 0 ? -1 : body.length);
        if (exchange.getRequestMethod().equals("GET") && target.contains("/result") && seen.add(target)) {
            exchange.getResponseBody().write(body, 0, body.length / 2);
            exchange.getResponseBody().flush();
            throw new IOException("broken");
        }
        if (body.length > 0) {
            exchange.getResponseBody().write(body);
        }
        exchange.close();
    }

    @Test
    void reportsBadDataAsALocalSortDoes() throws Exception {
        Files.writeString(home.resolve("good.csv"), "n\n2\n1\n");
        Files.writeString(home.resolve("bad.csv"), "n\n3\nthree\n");
        String sort = "sort good.csv bad.csv --by n:number";
        Outcome remote = run(sort + " --server " + url);
        assertThat(remote.error()).startsWith("sortie: bad.csv:3: ");
        assertThat(remote).isEqualTo(run(sort));
        assertThat(jobs()).isEmpty();
    }

    @Test
    void passesOverFilesWithoutRecordsAsALocalSortDoes() throws Exception {
        Files.writeString(home.resolve("empty.csv"), "");
        Files.writeString(home.resolve("header.csv"), "n\n");
        Files.writeString(home.resolve("full.csv"), "n\n10\n9\n");
        for (String files : List.of("empty.csv header.csv full.csv", "empty.csv header.csv")) {
            String sort = "sort " + files + " --by n";
            Outcome remote = run(sort + " --server " + url);
            assertThat(remote.error()).isEmpty();
            assertThat(remote).isEqualTo(run(sort));
        }
    }

    @Test
    void refusesAnOutputWhoseNameWouldMisleadAsALocalSortDoes() throws Exception {
        Files.writeString(home.resolve("a.ndjson"), "{\"n\":1}\n");
        String sort = "sort a.ndjson --by n -o x.csv";
        Outcome remote = run(sort + " --server " + url);
        assertThat(remote.code()).isEqualTo(2);
        assertThat(remote).isEqualTo(run(sort));
        assertThat(home.resolve("x.csv")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"400, 2", "413, 3", "422, 3", "403, 4"})
    void anErrorWithoutACodeExitsAccordingToItsStatus(int status, int exitCode) throws Exception {
        Files.writeString(home.resolve("a"), "b\na\n");
        HttpServer proxy =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    exchange.sendResponseHeaders(status, -1);
                    exchange.close();
                });
        proxy.start();
        try {
            assertThat(run("sort a --server http://127.0.0.1:"
                                    + proxy.getAddress().getPort())
                            .code())
                    .isEqualTo(exitCode);
        } finally {
            proxy.stop(0);
        }
    }

    /** The mock stalls on requests with this method, either before its response or in the middle of it. */
    @ParameterizedTest
    @CsvSource({"PUT, /parts/1", "GET, /result"})
    void givesUpATransferThatStalls(String method, String path) throws Exception {
        Files.writeString(home.resolve("a"), "b\na\n");
        AtomicInteger stalls = new AtomicInteger();
        HttpServer mock = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        mock.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            if (!exchange.getRequestURI().getPath().endsWith(path)) {
                exchange.sendResponseHeaders(204, -1);
                exchange.close();
                return;
            }
            stalls.incrementAndGet();
            if (method.equals("GET")) {
                exchange.sendResponseHeaders(200, 4);
                exchange.getResponseBody().flush();
            }
        });
        mock.start();
        try {
            Outcome stalled = run("sort a --timeout 2s --server http://127.0.0.1:"
                    + mock.getAddress().getPort());
            assertThat(stalled.error()).contains("Nothing was sent or received for 2 s");
            assertThat(stalled.code()).isEqualTo(4);
            assertThat(stalls).hasValue(2);
        } finally {
            mock.stop(0);
        }
    }

    @Test
    void aSlowInputIsNoStall() throws Exception {
        Process slow = start("sort --timeout 2s --server " + url);
        try (OutputStream input = slow.getOutputStream()) {
            await().until(() -> !jobs().isEmpty());
            await().during(Duration.ofSeconds(3)).until(slow::isAlive);
            input.write(new byte[] {'b', '\n', 'a', '\n'});
        }
        assertThat(outcome(slow)).isEqualTo(new Outcome(0, "a\nb\n", ""));
    }

    @Test
    void deletesItsJobWhenStopped() throws Exception {
        Process waiting = start("sort --server " + url);
        try {
            await().until(() -> !jobs().isEmpty());
            waiting.toHandle().destroy();
            assertThat(outcome(waiting)).isEqualTo(new Outcome(143, "", ""));
            assertThat(jobs()).isEmpty();
        } finally {
            waiting.destroyForcibly();
        }
    }

    @Test
    void listsFetchesAndDeletesJobs() throws Exception {
        service.client().put("/v1/jobs/kept", "b\na\n", AUTHORIZED);
        assertThat(run("jobs --server " + url + " list").out()).contains("\nkept\tsucceeded\t2\t4\t");
        assertThat(run("jobs get kept --server " + url)).isEqualTo(new Outcome(0, "a\nb\n", ""));
        assertThat(run("jobs get kept -o x.parquet --server " + url).code()).isEqualTo(2);
        assertThat(run("jobs delete kept --server " + url)).isEqualTo(new Outcome(0, "", ""));
        assertThat(jobs()).isEmpty();
    }

    @Test
    void deletesTheJobsAfterOneThatIsNotThere() throws Exception {
        service.client().put("/v1/jobs/later", "a\n", AUTHORIZED);
        assertThat(run("jobs delete gone later --server " + url))
                .isEqualTo(new Outcome(
                        4, "", "sortie: There is no job gone. It may have been deleted, or have expired.\n"));
        assertThat(jobs()).isEmpty();
    }

    private static JsonNode jobs() {
        return service.client().get("/v1/jobs", AUTHORIZED).json().get("jobs");
    }

    private Outcome run(String arguments) throws IOException, InterruptedException {
        return commands().run(arguments);
    }

    private Process start(String arguments) throws IOException {
        return commands().start(arguments);
    }

    private Outcome outcome(Process process) throws IOException, InterruptedException {
        return commands().outcome(process);
    }

    private Commands commands() {
        return new Commands(home, Map.of("SORTIE_API_KEY", KEY));
    }
}
