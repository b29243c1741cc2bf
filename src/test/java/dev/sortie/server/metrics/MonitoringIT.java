package dev.sortie.server.metrics;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Lines;
import dev.sortie.testing.LongInput;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metrics and the log tell what clients have done. */
class MonitoringIT extends SharedService {
    private static final String INPUT = "pear\napple\n" + Lines.SECRET + "\n";

    private Map<String, Double> scrape() {
        return scrape(client);
    }

    private static Map<String, Double> scrape(Client client) {
        return client.get("/actuator/prometheus")
                .expect(200)
                .text()
                .lines()
                .filter(line -> line.startsWith("sortie_"))
                .map(line ->
                        line.substring("sortie_".length()).replace("\"", "").split(" "))
                .collect(toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    /** A request is counted just after its answer has been sent. */
    private void awaitGrowth(Map<String, Double> before, Map<String, Integer> growth) {
        awaitGrowth(client, before, growth);
    }

    private static void awaitGrowth(Client client, Map<String, Double> before, Map<String, Integer> growth) {
        await().untilAsserted(() -> {
            Map<String, Double> now = scrape(client);
            growth.forEach((series, amount) ->
                    assertThat(now.get(series) - before.get(series)).as(series).isEqualTo((double) amount));
        });
    }

    @Test
    void aJobIsCountedAndLoggedFromUploadToDeletion() throws IOException {
        Map<String, Double> before = scrape();
        client.put("/v1/jobs/watched", INPUT).expect(201);
        assertThat(scrape().get("disk_used_bytes")).isPositive();
        client.get("/v1/jobs/watched/result").expect(200);
        client.delete("/v1/jobs/watched").expect(204);

        awaitGrowth(
                before,
                Map.of(
                        "jobs_total{outcome=accepted}", 1,
                        "jobs_total{outcome=deleted}", 1,
                        "requests_total{call=upload,outcome=ok}", 1,
                        "requests_total{call=download,outcome=ok}", 1,
                        "input_records_total", 3,
                        "input_bytes_total", INPUT.length(),
                        "output_records_total", 3,
                        "output_bytes_total", INPUT.length(),
                        "spilled_runs_total", 1,
                        "merge_passes_total", 0));
        assertThat(scrape().get("phase_seconds_total{phase=spill}"))
                .isGreaterThan(before.get("phase_seconds_total{phase=spill}"));
        assertThat(takeLog())
                .containsPattern("\\[watched] .*Job accepted: 3 records")
                .containsPattern("\\[watched] .*Job deleted")
                .containsPattern("sortie.audit +: action=download method=GET job_id=watched status=200 ")
                .doesNotContain(Lines.SECRET);
    }

    @Test
    void aRequestIsToldByItsWholePath() {
        Map<String, Double> before = scrape();
        client.get("/v1/jobs/result").expect(404);
        client.get("/v1/jobs/run.1%3A2+3/result").expect(404);
        awaitGrowth(
                before,
                Map.of(
                        "requests_total{call=other,outcome=client_error}", 1,
                        "requests_total{call=download,outcome=client_error}", 1));
    }

    @Test
    @Tag("slow")
    void theQueueTheTasksAndTheStoresBytesAreCounted(@TempDir Path lake) throws IOException {
        LongInput.write(lake.resolve("long.txt.gz"));
        Files.writeString(lake.resolve("short.txt"), INPUT);
        try (Service own = Service.prepare("--sortie.stores.lake.url=" + lake.toUri(), "--sortie.max-running-jobs=1")) {
            own.restart();
            Client caller = own.client();
            Map<String, Double> atStart = scrape(caller);
            caller.put("/v1/jobs/first?input=lake/short.txt&output=lake/first.txt", "")
                    .expect(202);
            awaitGrowth(
                    caller,
                    atStart,
                    Map.of(
                            "jobs_total{outcome=succeeded}", 1,
                            "store_written_bytes_total", INPUT.length(),
                            "store_retries_total", 0,
                            "tasks_retried_total", 0));
            Map<String, Double> afterOne = scrape(caller);
            assertThat(afterOne.get("store_read_bytes_total")).isGreaterThanOrEqualTo(INPUT.length());
            assertThat(afterOne.get("tasks_finished_total")).isPositive();
            assertThat(afterOne.get("phase_seconds_total{phase=write}")).isPositive();
            assertThat(own.log()).containsPattern("\\[first] .*Job succeeded: 3 records");

            caller.put("/v1/jobs/long?input=lake/long.txt.gz&limit=1", "").expect(202);
            caller.put("/v1/jobs/next?input=lake/short.txt", "").expect(202);
            awaitGrowth(caller, atStart, Map.of("jobs_running", 1, "jobs_queued", 1, "tasks_running", 1));
            caller.delete("/v1/jobs/long").expect(204);
            awaitGrowth(
                    caller,
                    atStart,
                    Map.of(
                            "jobs_running",
                            0,
                            "jobs_queued",
                            0,
                            "tasks_running",
                            0,
                            "jobs_total{outcome=succeeded}",
                            2));
        }
    }

    @Test
    void aJobOfPartsIsAcceptedOnce() {
        Map<String, Double> before = scrape();
        client.put("/v1/jobs/halves?parts=2", "").expect(201);
        client.put("/v1/jobs/halves/parts/1", INPUT).expect(200);
        awaitGrowth(before, Map.of("jobs_total{outcome=accepted}", 0));
        client.put("/v1/jobs/halves/parts/2", INPUT).expect(200);
        awaitGrowth(before, Map.of("jobs_total{outcome=accepted}", 1));
    }

    @Test
    void badDataIsTheClientsErrorAndStaysOutOfTheLog() throws IOException {
        Map<String, Double> before = scrape();
        String broken = "{\"a\":1}\n" + Lines.SECRET + "\n";
        client.put("/v1/jobs/broken?format=ndjson&by=a", broken).expect(422);
        client.post("/v1/sort?format=ndjson&by=a", broken).expect(422);
        client.post("/v1/sort", INPUT).expect(200);

        awaitGrowth(
                before,
                Map.of(
                        "jobs_total{outcome=failed}", 1,
                        "jobs_total{outcome=accepted}", 0,
                        "requests_total{call=upload,outcome=client_error}", 1,
                        "requests_total{call=sort,outcome=client_error}", 1,
                        "requests_total{call=sort,outcome=ok}", 1,
                        "requests_total{call=sort,outcome=server_error}", 0));
        assertThat(takeLog())
                .containsPattern("\\[broken] .*Job failed: invalid-record")
                .doesNotContain(Lines.SECRET);
    }

    @Test
    void theWarmUpPassesTheSmallestLimitsAndLeavesNoTrace() throws IOException {
        try (Service warmed = Service.prepare(
                        "--sortie.memory=16MB",
                        "--sortie.disk-quota=1B",
                        "--sortie.max-input-size=100B",
                        "--sortie.max-record-size=10B")
                .withVariable("SORTIE_WARM_UP", "true")) {
            warmed.restart();
            assertThat(warmed.log()).containsPattern("Warmed up on [1-9][0-9]+ synthetic records");
            assertThat(scrape(warmed.client()))
                    .containsEntry("input_records_total", 0.0)
                    .containsEntry("phase_seconds_total{phase=read}", 0.0)
                    .containsEntry("memory_used_bytes", 0.0);
            assertThat(warmed.client().post("/v1/sort", "b\na\n").expect(200).text())
                    .isEqualTo("a\nb\n");
        }
    }

    @Test
    void aLoneReplicaIsAWholeCluster() {
        assertThat(scrape())
                .containsEntry("replicas_reachable", 1.0)
                .containsEntry("replicas_expected", 1.0)
                .containsEntry("runs_short_of_copies", 0.0)
                .containsEntry("failovers_total", 0.0);
    }
}
