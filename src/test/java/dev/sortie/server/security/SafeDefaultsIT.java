package dev.sortie.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What protects a service that has been given no keys. */
@Tag("slow")
class SafeDefaultsIT extends SharedService {
    @ParameterizedTest
    @CsvSource({
        "localhost:1, http://localhost:1, 200",
        "[::1]:1, , 200",
        "127.0.0.1, , 200",
        "site.test, , 403",
        "localhost.site.test, , 403",
        "127.0.0.1.site.test, http://127.0.0.1.site.test, 403",
        "localhost:1, http://localhost:2, 403",
        "localhost, https://site.test, 403",
        "localhost, null, 403"
    })
    void otherSitesAreRefused(String host, String origin, int status) throws IOException {
        String second = origin == null ? "Accept: */*" : "Origin: " + origin;
        try (RawConnection wire = new RawConnection(service, "GET /v1/jobs HTTP/1.1", "Host: " + host, second)) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void filesArePrivate() throws IOException {
        client.post("/v1/jobs", "b\na\n").expect(201);
        assertThat(service.data().toFile().listFiles())
                .hasSizeGreaterThan(2)
                .allSatisfy(file -> assertThat(mode(file.toPath())).isEqualTo("rw-------"));
        assertThat(mode(service.data())).isEqualTo("rwx------");
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void aBrowserDoesNotRenderAResult() {
        String page = "<html>\n";
        client.put("/v1/jobs/page", page).expect(201);
        for (Response result : List.of(
                client.post("/v1/sort", page),
                client.get("/v1/jobs/page/result"),
                client.get("/v1/jobs/page/result", "Range", "bytes=1-"))) {
            assertThat(result.header("X-Content-Type-Options")).isEqualTo("nosniff");
            assertThat(result.header("Content-Disposition")).startsWith("attachment");
        }
    }

    /** No machine has the address 192.0.2.1, which is kept for documentation, so nothing could be bound to it. */
    @ParameterizedTest
    @CsvSource({
        "--server.address=192.0.2.1, allow-anonymous",
        "--sortie.api-keys=confidential-and-nameless, needs a name",
        "--sortie.api-keys.short=confidential, 16 or more",
        "--sortie.memory=1MB, sortie.memory must be",
        "--sortie.data-dirs=/dev/null/data, sortie.data-dirs cannot be used",
        "--sortie.max-running-jobs=0, must be at least 1",
        "--sortie.callers.team.disk-quota=much, sortie.callers"
    })
    void aBadSettingStopsTheStartWithOneMessage(String setting, String message) throws Exception {
        try (Service refused = Service.prepare(setting)) {
            assertThat(refused.launch().waitFor()).isEqualTo(1);
            assertThat(refused.log())
                    .containsOnlyOnce(message)
                    .doesNotContain("\tat ", "Exception", "Tomcat started", Lines.SECRET);
        }
    }
}
