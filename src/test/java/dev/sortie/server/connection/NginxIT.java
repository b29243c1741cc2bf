package dev.sortie.server.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Curl;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The service behind the manual's nginx, over TLS. */
@Tag("slow")
class NginxIT extends SharedService {
    private static final String LARGE = Lines.random(400_000);
    private static final String SORTED = Lines.sorted(LARGE);
    private static final String RESULT = "/v1/jobs/a/result";
    private static final String STATUS = "%{http_code}";

    @TempDir
    static Path home;

    private static Nginx nginx;
    private static String input;
    private Path output;

    @BeforeAll
    static void start() throws IOException {
        input = Files.writeString(home.resolve("input"), LARGE).toString();
        nginx = new Nginx(Service.shared(), home);
    }

    @AfterAll
    static void stop() {
        nginx.close();
    }

    @BeforeEach
    void nameOutput(@TempDir Path directory) {
        output = directory.resolve("output");
    }

    @Test
    void anUploadArrivesWhileItIsStillBeingSent() throws Exception {
        Process upload = beginUpload();
        upload.getOutputStream().close();
        assertThat(Curl.finish(upload).output()).contains("\"state\":", "\"inputBytes\":" + LARGE.length());

        nginx.curl(RESULT, "-o", output.toString());
        assertWhole(Files.readString(output));
    }

    @Test
    void anUploadThatBreaksOffFailsItsJob() throws Exception {
        beginUpload().destroyForcibly();
        await().until(() -> client.get("/v1/jobs/a").text().contains("\"state\":\"failed\""));
        client.get(RESULT).expect(409);
    }

    /** Sends all records in chunks, but not the end of the body, and waits until the service has read some. */
    private Process beginUpload() throws IOException {
        Process upload = nginx.startCurl("/v1/jobs/a", "-T", "-");
        upload.getOutputStream().write(LARGE.getBytes(UTF_8));
        upload.getOutputStream().flush();
        await().until(() -> client.get("/v1/jobs/a").json().path("inputBytes").asLong(0) > 0);
        return upload;
    }

    @Test
    void aRefusalInMidUploadReachesTheClient() throws Exception {
        assertThat(nginx.curl("/v1/sort?by=:number", "-T", input).output()).contains("\"status\":422");
    }

    @Test
    void aResultCanBeCompressed() throws Exception {
        assertThat(nginx.curl("/v1/sort?compress=gzip", "-T", input, "-o", output.toString(), "-w", STATUS))
                .isEqualTo(new Curl(0, "200"));
        try (InputStream gzip = new GZIPInputStream(Files.newInputStream(output))) {
            assertWhole(new String(gzip.readAllBytes(), UTF_8));
        }
    }

    @Test
    void aJobIsFoundAtItsLocationAndReadInRanges() throws Exception {
        String location = nginx.curl(
                        "/v1/jobs", "-X", "POST", "-T", input, "-o", "/dev/null", "-w", "%header{location}")
                .output();
        assertThat(location).startsWith("/v1/jobs/");
        String result = location + "/result";
        String tag = nginx.curl(result, "-I", "--compressed", "-o", "/dev/null", "-w", "%header{etag}")
                .output();

        assertThat(nginx.curl(result, "-r", "150-249", "-H", "If-Range: " + tag, "-w", STATUS))
                .isEqualTo(new Curl(0, SORTED.substring(150, 250) + "206"));
        assertThat(nginx.curl(result, "-H", "If-None-Match: " + tag, "-w", STATUS))
                .isEqualTo(new Curl(0, "304"));
        Files.writeString(output, SORTED.substring(0, 12_345));
        nginx.curl(result, "-C", "-", "-o", output.toString());
        assertWhole(Files.readString(output));
    }

    /** Under {@code unique} the result has no length, so only its last chunk says that it is whole. */
    @ParameterizedTest
    @ValueSource(strings = {"", "?unique=true"})
    void aResultThatBreaksOffDoesNotLookWhole(String query) throws Exception {
        client.put("/v1/jobs/a" + query, LARGE).expect(201);
        Process download = nginx.startCurl(RESULT);
        assertThat(download.getInputStream().readNBytes(1000)).asString(UTF_8).isEqualTo(SORTED.substring(0, 1000));
        client.delete("/v1/jobs/a").expect(204);
        // A download looks for its job only five times a second.
        await().during(Duration.ofMillis(300)).until(() -> service.files().isEmpty());

        assertThat(Curl.finish(download).exitCode()).isNotZero();
    }

    @Test
    void http10IsRefused() throws Exception {
        assertThat(nginx.curl(RESULT, "--http1.0", "--no-alpn", "-o", "/dev/null", "-w", STATUS))
                .isEqualTo(new Curl(0, "505"));
    }

    @Test
    void theConsolesOriginIsLetInAndNoOther() throws Exception {
        assertThat(nginx.curl("/").output()).contains("<html");
        assertThat(nginx.curl("/v1/sort", "--data-binary", "b\na\n", "-H", "Origin: " + nginx.origin()))
                .isEqualTo(new Curl(0, "a\nb\n"));
        assertThat(nginx.curl("/v1/jobs", "-H", "Origin: https://other.example").output())
                .contains("\"status\":403", "proxy");
    }

    @Test
    void aServiceWithoutKeysIsNotOpenedUnderAPublicName() throws Exception {
        assertThat(nginx.curl("/v1/jobs", "-H", "Host: sortie.example.com").output())
                .contains("\"status\":403", "api-keys");
    }

    @Test
    void longHeadersFit() throws Exception {
        String column = "é".repeat(600);
        String query =
                "?by=" + URLEncoder.encode(column, UTF_8) + "&filename=" + URLEncoder.encode("売".repeat(255), UTF_8);
        client.put("/v1/jobs/a" + query, column + ",b\n2,x\n1,y\n").expect(201);
        assertThat(nginx.curl(RESULT)).isEqualTo(new Curl(0, column + ",b\n1,y\n2,x\n"));
    }

    private static void assertWhole(String result) {
        assertThat(result.equals(SORTED)).as("the result is whole and right").isTrue();
    }
}
