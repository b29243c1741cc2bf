package dev.sortie.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sortie.testing.Programs;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's clients in Python, JavaScript and Java, run side by side as processes. */
class ClientsIT extends SharedService {
    @TempDir
    static Path classes;

    @TempDir
    Path directory;

    /** One client's process, with a directory of its own for the result. */
    private record Run(String client, Process process, Path results) {
        /** Asserts that the client fails and leaves no file, and returns its output. */
        String failure() throws Exception {
            String printed = new String(process.getInputStream().readAllBytes());
            assertThat(process.waitFor()).as(client).isNotZero();
            assertThat(results).as(client).isEmptyDirectory();
            return printed;
        }
    }

    @BeforeAll
    static void compileOnce() {
        Programs.require("python3");
        Programs.require("node");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), "docs/examples/Sort.java"))
                .isZero();
    }

    @Test
    void sortAFile() throws Exception {
        List<String> lines = new Random(1).longs(50_000).mapToObj(n -> "x" + n).toList();
        for (Run run : start(service.uri("/v1/sort?by=:desc"), lines, "")) {
            String printed = new String(run.process.getInputStream().readAllBytes());
            assertThat(run.process.waitFor()).as(printed).isZero();
            assertThat(Files.readAllLines(run.results.resolve("sorted")))
                    .as(run.client)
                    .isEqualTo(lines.stream().sorted().toList().reversed());
        }
    }

    @Test
    void showTheProblem() throws Exception {
        for (Run run : start(service.uri("/v1/sort?by=:number"), List.of("1", "2", "x3"), "")) {
            assertThat(run.failure()).contains("HTTP 422", "\"detail\":", "\"line\":3");
        }
    }

    /** A length of 0 means a chunked answer. */
    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void sendTheKeyAndFailOnABrokenDownload(int length) throws Exception {
        List<String> keys = new CopyOnWriteArrayList<>();
        HttpServer breaking = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0, "/", exchange -> {
            keys.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, length);
            exchange.getResponseBody().write("a\n".getBytes());
            exchange.getResponseBody().flush();
            throw new IOException("This closes the connection.");
        });
        breaking.start();
        try {
            URI uri = URI.create("http://127.0.0.1:" + breaking.getAddress().getPort() + "/v1/sort");
            for (Run run : start(uri, List.of("b", "a"), "key")) {
                assertThat(run.failure()).as(run.client).isNotBlank();
            }
        } finally {
            breaking.stop(0);
        }
        assertThat(keys).containsExactly("Bearer key", "Bearer key", "Bearer key");
    }

    private List<Run> start(URI uri, List<String> lines, String key) throws IOException {
        Path input = Files.write(directory.resolve("input"), lines);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<Run> runs = new ArrayList<>();
        for (List<String> command : List.of(
                List.of("python3", "docs/examples/sort.py"),
                List.of("node", "docs/examples/sort.mjs"),
                List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classes.toString(), "Sort"))) {
            Path results = Files.createTempDirectory(directory, "results");
            ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command)).redirectErrorStream(true);
            builder.command().addAll(List.of(uri.toString(), input.toString(), results + "/sorted"));
            builder.environment().put("SORTIE_API_KEY", key);
            runs.add(new Run(command.getLast(), builder.start(), results));
        }
        return runs;
    }
}
