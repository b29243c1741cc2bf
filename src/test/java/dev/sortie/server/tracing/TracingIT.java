package dev.sortie.server.tracing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.server.tracing.Collector.Received;
import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Three replicas that send their spans to a collector. */
@Tag("slow")
class TracingIT {
    @TempDir
    static Path lake;

    private static Collector collector;
    private static Fleet fleet;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        collector = new Collector();
        fleet = Fleet.start(
                3,
                (replica, _) -> replica.withVariable("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url())
                        .with("management.opentelemetry.tracing.export.schedule-delay", "100ms")
                        .with("sortie.task-size", "1MB")
                        .with("sortie.stores.lake.url", lake.toUri()));
        client = fleet.get(0).client();
    }

    @AfterAll
    static void stop() {
        fleet.close();
        collector.close();
        assertThat(collector.paths()).containsExactly("/v1/traces");
        assertThat(collector.spans().toString()).doesNotContain(Lines.SECRET);
        assertThat(collector.spans())
                .filteredOn(span -> span.parentId().isEmpty())
                .as("the spans that begin a trace")
                .allMatch(span -> span.name().matches("(PUT|POST) /v1/.*|GET .*/result") || isFailed(span));
    }

    private static boolean isFailed(Received span) {
        return span.span().getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR;
    }

    private static Received awaitSpan(Predicate<Received> wanted) {
        return await().until(() -> collector.spans().stream().filter(wanted).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    /** Waits until the trace that {@code root} begins is one tree with spans of these names from all replicas. */
    private static List<Received> awaitTrace(Received root, String... names) {
        List<Received> trace = new ArrayList<>();
        await().untilAsserted(() -> {
            trace.clear();
            collector.spans().stream()
                    .filter(span -> span.traceId().equals(root.traceId()))
                    .forEach(trace::add);
            assertThat(trace).extracting(Received::name).contains(names);
            assertThat(trace).extracting(Received::replica).containsAll(fleet.names());
            assertThat(trace.stream().map(Received::id))
                    .containsAll(trace.stream()
                            .filter(span -> !span.equals(root))
                            .map(Received::parentId)
                            .toList());
        });
        return trace;
    }

    private static Predicate<Received> named(String name, String job) {
        return span -> span.name().equals(name) && span.tag("sortie.job").equals(job);
    }

    private static void awaitSuccess(String job) {
        JsonNode status = client.get("/v1/jobs/" + job + "?wait=1m").expect(200).json();
        assertThat(status.get("state").asString()).as(status::toString).isEqualTo("succeeded");
    }

    @Test
    void oneTraceHasEveryStageOfAJobOnEveryReplica() throws IOException {
        Files.writeString(lake.resolve("in.txt"), Lines.random(300_000));
        client.put("/v1/jobs/stored?input=lake/in.txt&output=lake/out/&split-size=2MB", "")
                .expect(202);
        awaitSuccess("stored");

        Received root = awaitSpan(named("PUT /v1/jobs/{id}", "stored"));
        List<Received> trace = awaitTrace(
                root,
                "plan task",
                "sort task",
                "merge task",
                "partition task",
                "write task",
                "commit task",
                "peer /v1/merge");
        assertThat(trace)
                .filteredOn(span -> span.name().equals("sort task"))
                .extracting(Received::replica)
                .containsAll(fleet.names());
        assertThat(collector.spans())
                .filteredOn(span -> span.tag("sortie.job").equals("stored"))
                .allMatch(trace::contains);
        assertThat(logs()).containsPattern("\\[stored] traceId=" + root.traceId() + " .*Job succeeded");
    }

    @Test
    void partsTheirWorkersAndTheCompactionJoinTheJobsTrace() {
        // More parts than the fan-in, for the compaction.
        client.put("/v1/jobs/parts?parts=12", "").expect(201);
        fleet.get(1)
                .client()
                .put("/v1/jobs/parts/parts/1", Lines.random(1_000_000))
                .expect(200);
        for (int part = 2; part <= 12; part++) {
            fleet.get(part % 3)
                    .client()
                    .put("/v1/jobs/parts/parts/" + part, Lines.SECRET + "\n")
                    .expect(200);
        }
        awaitSuccess("parts");

        Received root = awaitSpan(named("PUT /v1/jobs/{id}", "parts"));
        List<Received> trace = awaitTrace(
                root, "upload", "upload worker", "spill", "copy", "peer /v1/copy", "compaction", "compaction worker");
        Received upload = awaitSpan(
                named("upload", "parts").and(span -> span.tag("sortie.part").equals("1")));
        assertThat(trace)
                .filteredOn(span -> span.name().equals("upload worker"))
                .allMatch(worker -> worker.parentId().equals(upload.id()));
        String linked = Collector.hex(upload.span().getLinks(0).getSpanId());
        assertThat(awaitSpan(span -> span.id().equals(linked)).name()).isEqualTo("PUT /v1/jobs/{id}/parts/{part}");

        client.get("/v1/jobs/parts/result?from=" + Lines.SECRET).expect(200);
        awaitSpan(named("GET /v1/jobs/{id}/result", "parts"));
    }

    @Test
    void aProblemAndItsLinesNameTheTraceThatTheClientBegan() {
        String traceId = "0123456789abcdef".repeat(2);
        String parent = "00-" + traceId + "-00000000000000a1-01";
        Response refused = client.put("/v1/jobs/bad?by=:number", "1\n" + Lines.SECRET + "\n", "traceparent", parent);

        assertThat(refused.expect(422).json().get("traceId").asString()).isEqualTo(traceId);
        assertThat(refused.detail()).contains(Lines.SECRET);
        Received request = awaitSpan(named("PUT /v1/jobs/{id}", "bad"));
        assertThat(request.parentId()).isEqualTo("00000000000000a1");
        assertThat(request.tag("http.response.status_code")).isEqualTo("422");
        assertThat(awaitSpan(named("upload", "bad")).tag("error.type"))
                .isEqualTo(refused.json().get("code").asString());
        await().untilAsserted(() -> assertThat(logs())
                .containsPattern("\\[bad] traceId=" + traceId + " .*Job failed")
                .containsPattern("action=submit .*job_id=bad status=422 .* traceId=" + traceId));
    }

    @Test
    void aPollHasASpanOnlyIfItFails() {
        String traceId =
                client.get("/v1/jobs/none").expect(404).json().get("traceId").asString();

        assertThat(awaitSpan(span -> span.traceId().equals(traceId))).matches(TracingIT::isFailed);
    }

    private static String logs() throws IOException {
        StringBuilder all = new StringBuilder();
        for (Service replica : fleet.all()) {
            all.append(replica.log());
        }
        return all.toString();
    }
}
