package dev.sortie.server.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections that end early, from either side. Half an input or result must never pass for a whole one. */
class ConnectionsIT extends SharedService {
    private static final String SPILLING = Lines.random(250_000);

    @ParameterizedTest
    @ValueSource(strings = {"POST /v1/sort", "POST /v1/jobs", "PUT /v1/jobs/gone"})
    void aClientThatLeavesInMidUploadLeavesNothing(String call) throws IOException {
        try (RawConnection wire =
                new RawConnection(service, call + " HTTP/1.1", "Content-Length: " + 2 * SPILLING.length())) {
            wire.send(SPILLING);
            await().until(() -> service.gauge("diskUsed") > 0 && service.gauge("memoryUsed") > 0);
        }
        service.awaitEmpty();
    }

    @Test
    void aClientThatLeavesInMidDownloadLeavesNothing() throws IOException {
        try (RawConnection wire =
                new RawConnection(service, "POST /v1/sort HTTP/1.1", "Content-Length: " + SPILLING.length())) {
            assertThat(wire.send(SPILLING).read(1000)).startsWith("HTTP/1.1 200");
            assertThat(service.files()).isNotEmpty();
        }
        service.awaitEmpty();
    }

    @Test
    void aJobDeletedInMidDownloadLeavesNothing() throws IOException {
        client.put("/v1/jobs/read", SPILLING).expect(201);
        try (RawConnection wire = new RawConnection(service, "GET /v1/jobs/read/result HTTP/1.1")) {
            assertThat(wire.read(1000)).startsWith("HTTP/1.1 200");
            client.delete("/v1/jobs/read").expect(204);
        }
        service.awaitEmpty();
    }

    @Test
    void aBodyThatIsCutShortIsNotSorted() throws IOException {
        try (RawConnection wire = new RawConnection(service, "POST /v1/sort HTTP/1.1", "Content-Length: 100")) {
            assertThat(wire.send("b\na\n").stopSending().readAll()).startsWith("HTTP/1.1 400");
        }
        try (RawConnection wire = new RawConnection(service, "POST /v1/jobs HTTP/1.1", "Transfer-Encoding: chunked")) {
            assertThat(wire.send("4\r\nb\na\n\r\n").stopSending().readAll()).startsWith("HTTP/1.1 400");
        }
    }

    /** With {@code unique} the length is unknown, so only the missing last chunk reveals the truncation. */
    @ParameterizedTest
    @ValueSource(strings = {"", "?unique=true"})
    void damageLateInARunBreaksTheConnection(String query) throws IOException {
        client.put("/v1/jobs/damaged" + query, Lines.random(50_000)).expect(201);
        service.damageRun(0.8);

        assertThatThrownBy(() -> client.get("/v1/jobs/damaged/result")).isInstanceOf(UncheckedIOException.class);
        assertThat(takeLog()).contains(" ERROR ").doesNotContain(Lines.SECRET);
    }

    @Test
    void damageBeforeTheFirstByteIsAProblem() throws IOException {
        client.put("/v1/jobs/damaged", Lines.random(100)).expect(201);
        service.damageRun(0.5);

        assertThat(client.get("/v1/jobs/damaged/result").expect(500).header("ETag"))
                .isNull();
        assertThat(takeLog()).contains(" ERROR ").doesNotContain(Lines.SECRET);
    }

    @Test
    void http10IsServedOnlyWhereLengthsAreKnown() throws IOException {
        try (RawConnection wire = new RawConnection(service, "POST /v1/sort HTTP/1.0", "Content-Length: 4")) {
            assertThat(wire.send("b\na\n").readAll())
                    .contains("Content-Length: 4")
                    .endsWith("\r\n\r\na\nb\n");
        }
        try (RawConnection wire = new RawConnection(service, "POST /v1/sort HTTP/1.0")) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 400").contains("needs a Content-Length");
        }
        client.put("/v1/jobs/old?unique=true", SPILLING).expect(201);
        try (RawConnection wire = new RawConnection(service, "GET /v1/jobs/old/result HTTP/1.0")) {
            assertThat(wire.readAll()).startsWith("HTTP/1.1 400").contains("Use HTTP/1.1");
        }
    }
}
