package dev.sortie.server.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Curl;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A service with a small disk quota and short timeouts. */
@Timeout(120)
@Tag("slow")
class LimitsIT {
    @AutoClose
    private static Service service;

    private final Client client = service.client();

    @BeforeAll
    static void start() throws IOException {
        service = Service.start(
                List.of("-XX:TieredStopAtLevel=1"),
                "--sortie.memory=16MB",
                "--sortie.disk-quota=4MB",
                "--sortie.max-input-size=30MB",
                "--server.tomcat.connection-timeout=2s");
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        service.deleteJobs();
        service.awaitEmpty();
        assertThat(service.log()).doesNotContain("\tat ", " ERROR ", Lines.SECRET);
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/sort, 250000, 507, 4194304",
        "/v1/jobs, 50000, 507, 4194304",
        "/v1/sort?limit=1, 320000, 413, 31457280",
        "/v1/jobs?limit=1, 320000, 413, 31457280"
    })
    void tooMuchIsRefusedWhetherItsLengthIsDeclaredOrNot(String target, int lines, int status, long limit) {
        HttpRequest.BodyPublisher declared = BodyPublishers.ofString(Lines.random(lines));
        for (HttpRequest.BodyPublisher body : List.of(declared, BodyPublishers.fromPublisher(declared))) {
            Response answer = client.send("POST", target, body).expect(status);
            assertThat(answer.json().get("limit").asLong()).isEqualTo(limit);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/sort", "/v1/jobs/whole", "/v1/jobs/parted/parts/1"})
    void aKnownLengthOverTheQuotaIsRefusedBeforeTheBodyIsSent(String target, @TempDir Path directory) throws Exception {
        client.put("/v1/jobs/parted?parts=1", "").expect(201);
        Path input = Files.writeString(directory.resolve("input"), Lines.random(200_000));
        Curl curl = Curl.run(
                service,
                target,
                "-T",
                input.toString(),
                "--expect100-timeout",
                "60",
                "-w",
                " %{http_code}, sent %{size_upload}");
        assertThat(curl.output()).contains("disk quota").endsWith(" 507, sent 0");
    }

    @Test
    void aSilentUploadIsGivenUp() throws IOException {
        try (RawConnection wire = new RawConnection(service, "POST /v1/jobs HTTP/1.1", "Content-Length: 3000000")) {
            assertThat(wire.send(Lines.random(20_000)).readAll())
                    .startsWith("HTTP/1.1 408")
                    .contains("application/problem+json", "stopped arriving");
        }
    }
}
