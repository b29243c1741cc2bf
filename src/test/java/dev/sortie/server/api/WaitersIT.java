package dev.sortie.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Service;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Requests that wait for a job keep neither other requests out, nor the service from stopping. */
@Tag("slow")
@Timeout(60)
class WaitersIT {
    private static final int CONNECTIONS = 8;
    private static final String WAIT = "GET /v1/jobs/open?wait=1h HTTP/1.1";

    @Test
    void waitersLeaveConnectionsFreeAndAreAnsweredAtShutdown() throws IOException {
        try (Service service = Service.prepare(
                "--sortie.memory=16MB",
                "--sortie.shutdown-grace=10m",
                "--server.tomcat.max-connections=" + CONNECTIONS)) {
            service.restart();
            service.client().put("/v1/jobs/open?parts=1", "").expect(201);
            try (RawConnection patient = new RawConnection(service, WAIT)) {
                service.client().get("/v1/jobs/open?wait=1s").expect(200);
                for (int client = 0; client < CONNECTIONS; client++) {
                    new RawConnection(service, WAIT).close();
                }
                try (RawConnection sort = new RawConnection(service, "POST /v1/sort HTTP/1.1", "Content-Length: 4")) {
                    assertThat(sort.send("b\na\n").readAll()).endsWith("a\nb\n");
                }
                assertThat(patient.hasAnswer()).isFalse();

                ProcessHandle process = ProcessHandle.of(service.pid()).orElseThrow();
                process.destroy();
                assertThat(patient.readAll()).startsWith("HTTP/1.1 200").contains("\"receiving\"");
                process.onExit().join();
            }
            assertThat(service.log()).doesNotContain("\tat ", " ERROR ");
        }
    }
}
