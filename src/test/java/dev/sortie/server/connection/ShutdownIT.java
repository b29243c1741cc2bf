package dev.sortie.server.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A service as an orchestrator runs it, with keys and a management port, from its start to SIGTERM. */
@Timeout(120)
@Tag("slow")
class ShutdownIT {
    private static final String KEY = Lines.SECRET + "-of-alice";
    private static final String[] ALICE = {"Authorization", "Bearer " + KEY};
    private static final String AS_ALICE = String.join(": ", ALICE);

    @Test
    void readinessGoesFirstThenNewRequestsThenTheSlowest() throws IOException {
        try (Service service = Service.prepare(
                        "--sortie.api-keys.alice=" + KEY,
                        "--management.server.address=127.0.0.1",
                        "--sortie.memory=16MB",
                        "--sortie.shutdown-delay=2s",
                        "--sortie.shutdown-grace=2s")
                .withManagementPort()) {
            service.restart();
            Client management = new Client(service.managementUri(""));
            assertThat(management.get("/actuator/prometheus").expect(200).header("Connection"))
                    .isEqualTo("close");
            management.get("/v1/jobs").expect(401);
            management.get("/v1/jobs/none/of/these", ALICE).expect(404);
            String input = Lines.random(200_000);
            service.client().put("/v1/jobs/large?unique=true", input, ALICE).expect(201);

            try (RawConnection finishing =
                            new RawConnection(service, "POST /v1/sort HTTP/1.1", AS_ALICE, "Content-Length: 4");
                    RawConnection cutUpload =
                            new RawConnection(service, "POST /v1/jobs HTTP/1.1", AS_ALICE, "Content-Length: 4");
                    RawConnection cutDownload =
                            new RawConnection(service, "GET /v1/jobs/large/result HTTP/1.1", AS_ALICE)) {
                finishing.send("b\n");
                cutUpload.send("b\n");
                assertThat(cutDownload.read(1000)).startsWith("HTTP/1.1 200").contains("chunked");
                ProcessHandle process = ProcessHandle.of(service.pid()).orElseThrow();
                process.destroy();

                await().until(() -> management.get("/actuator/health/readiness").status() == 503);
                assertThat(service.client().post("/v1/sort", "d\nc\n", ALICE).text())
                        .isEqualTo("c\nd\n");
                await().until(() -> refusesConnections(service));
                management.get("/actuator/health/liveness").expect(200);
                assertThat(finishing.send("a\n").readAll()).endsWith("\r\n\r\na\nb\n");

                process.onExit().join();
                assertThat(cutUpload.readAll()).doesNotStartWith("HTTP/1.1 2");
                String rest = cutDownload.readAll();
                assertThat(rest.length()).isLessThan(input.length());
                assertThat(rest.endsWith("\r\n0\r\n\r\n")).as("a last chunk").isFalse();
            }
            assertThat(service.log()).doesNotContain(Lines.SECRET, "\tat ", " ERROR ");
        }
    }

    private static boolean refusesConnections(Service service) throws IOException {
        try (RawConnection _ = new RawConnection(service, "GET / HTTP/1.1")) {
            return false;
        } catch (ConnectException refused) {
            return true;
        } catch (SocketException closedMeanwhile) {
            return false;
        }
    }
}
