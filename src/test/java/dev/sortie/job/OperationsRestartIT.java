package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Column;
import dev.sortie.testing.Deployment;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.Service;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a lone replica finds on its disk: jobs of an earlier format, shared runs, and a second sort that is due. */
@Tag("slow")
@Timeout(180)
class OperationsRestartIT {
    private static final Path STORED = Path.of("src/test/resources/stored");

    @Test
    void runsOfFormatOneAreSearchedAndShared() throws IOException {
        try (Service service =
                Service.prepare().withDataOf(STORED.resolve("format-1-lone")).withLake()) {
            service.restart();
            Deployment sortie = new Deployment(List.of(service), service.lake());
            String old =
                    service.client().get("/v1/jobs/spread/result").expect(200).text();
            checkLookups(service, "/v1/jobs/spread", old);
            List<String> latest = service.client()
                    .get("/v1/jobs/latest/result")
                    .text()
                    .lines()
                    .toList();
            service.client()
                    .get("/v1/jobs/latest/result?key=" + latest.get(2).split(",", 2)[0])
                    .expectResult(latest.getFirst() + "\n" + latest.get(2) + "\n");

            Set<Path> before = sortie.runs();
            StoreJob job = sortie.run("", List.of(sortie.file("8\n0\n"), "job:spread"));
            assertThat(sortie.status(job).at("/replicas/0/records").asInt()).isEqualTo(2);
            service.client().delete("/v1/jobs/spread").expect(204);
            service.restart();

            assertThat(sortie.runs()).containsAll(before).hasSize(before.size() + 1);
            String all = Lines.sorted(old + "8\n0\n");
            sortie.result(job).expectResult(all);
            checkLookups(service, job.path(), all);
            service.deleteJobs();
            service.awaitEmpty();
        }
    }

    private static void checkLookups(Service service, String job, String all) {
        for (String from : List.of("0", "3", "8", "c5")) {
            String expected = all.lines()
                    .filter(line -> line.compareTo(from) >= 0 && line.compareTo("e") < 0)
                    .collect(joining("\n", "", "\n"));
            service.client().get(job + "/result?to=e&from=" + from).expectResult(expected);
        }
        String line = all.lines().toList().get(31);
        service.client()
                .get(job + "/result?key=" + URLEncoder.encode(line, UTF_8))
                .expectResult(line + "\n");
    }

    /** A job of many increments is merged by tiers long before it reaches the usual fan-in. */
    @Test
    void aChainOfIncrementsIsMergedInTiers() throws IOException {
        try (Service service = Service.prepare("--sortie.memory=64MB").withLake()) {
            service.restart();
            Deployment sortie = new Deployment(List.of(service), service.lake());
            StringBuilder all = new StringBuilder(Lines.random(20_000));
            StoreJob job = sortie.upload("", List.of(all.toString()));
            Set<Path> base = sortie.runs();
            for (int day = 0; day < 40; day++) {
                String added = Lines.random(50, day);
                all.append(added);
                StoreJob before = job;
                job = sortie.run("", List.of("job:" + before.id(), sortie.file(added)));
                service.client().delete(before.path()).expect(204);
            }
            assertThat(sortie.runs()).containsAll(base).hasSizeLessThan(12);
            sortie.result(job).expectResult(Lines.sorted(all.toString()));
        }
    }

    @Test
    void aJobThatAwaitsItsSecondSortSurvivesAKill() throws IOException {
        Operation operation = Operation.sort(new Rows(false, 100_000, 1500, false), new Key(Column.TIME, true, false))
                .withUnique("last", Column.IP);
        List<List<Row>> parts = operation.files(new Random(1), 25_000, 10);
        try (Service service = Service.prepare("--sortie.memory=16MB")) {
            service.restart();
            Client client = service.client();
            client.put("/v1/jobs/job?parts=2&" + operation.query(), "");
            client.put("/v1/jobs/job/parts/1", operation.rows().text(parts.getFirst()))
                    .expect(200);
            List<Path> first = service.runs();
            String last = operation.rows().text(parts.getLast());
            try (RawConnection _ = new RawConnection(
                            service,
                            "PUT /v1/jobs/job/parts/2 HTTP/1.1",
                            "Content-Length: " + last.getBytes(UTF_8).length)
                    .send(last)) {
                await().pollInterval(Duration.ofMillis(2))
                        .until(() -> service.files().size() > first.size() + 1);
                service.kill();
            }
            assertThat(service.runs()).as("the runs of the first sort").containsAll(first);

            service.restart();
            client.get("/v1/jobs/job/result").expectResult(operation.text(parts));
            assertThat(client.get("/v1/jobs/job").json().get("outputRecords").asInt())
                    .isEqualTo(operation.result(parts).size());
            await().untilAsserted(() -> assertThat(service.runs()).doesNotContainAnyElementsOf(first));
            service.deleteJobs();
            service.awaitEmpty();
        }
    }
}
