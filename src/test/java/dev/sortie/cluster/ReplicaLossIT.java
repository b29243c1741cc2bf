package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replicas die and restart, and no acknowledged job is lost. */
@Tag("slow")
class ReplicaLossIT extends SharedFleetTests {
    /** Far more than the sockets hold, so that a paused download still needs its sources. */
    private static final String INPUT = Lines.random(400_000);

    private static final String SORTED = Lines.sorted(INPUT);

    private static void assertSorted(String result) {
        assertThat(result.equals(SORTED)).as("the result is whole and right").isTrue();
    }

    /** Does something in mid-download, and gives all that arrives before the response ends or breaks. */
    private static String download(Service replica, String job, Runnable meanwhile) throws IOException {
        try (RawConnection wire = new RawConnection(replica, "GET /v1/jobs/" + job + "/result HTTP/1.1")) {
            String start = wire.read(1_000_000);
            meanwhile.run();
            return start.substring(start.indexOf("\r\n\r\n") + 4) + wire.readAll();
        }
    }

    @Test
    void survivesALossInMidDownloadThenRepairsAndTrims() throws IOException {
        Client first = fleet.get(0).client();
        first.put("/v1/jobs/kept", INPUT).expect(201);
        first.put("/v1/jobs/gone", "b\na\n").expect(201);
        Set<Path> before = fleet.copies().keySet();
        first.put("/v1/jobs/single?copies=1", INPUT).expect(201);
        assertSorted(download(fleet.get(0), "kept", fleet.get(1)::kill));
        assertThat(first.get("/v1/jobs/single/result").expect(503).detail()).contains("cannot be reached");
        assertThat(first.get("/v1/cluster").json().get("runsShortOfCopies").asInt())
                .isPositive();
        first.delete("/v1/jobs/gone").expect(204);
        first.delete("/v1/jobs/single").expect(204);
        fleet.awaitTwoCopiesOfEach();
        assertThat(before).containsAll(fleet.copies().keySet());

        // The replica comes back without some of its runs. The others are surplus now.
        for (Path file : fleet.get(1).runs()) {
            if (file.hashCode() % 2 == 0) {
                Files.delete(file);
            }
        }
        fleet.revive();
        fleet.get(1).client().get("/v1/jobs/gone").expect(404);
        fleet.awaitTwoCopiesOfEach();
        String start = download(fleet.get(2), "kept", fleet.get(2)::kill);
        assertThat(start.length()).isLessThan(SORTED.length());
        assertSorted(start
                + fleet.get(1)
                        .client()
                        .get("/v1/jobs/kept/result", "Range", "bytes=" + start.length() + "-")
                        .expect(206)
                        .text());
    }

    @Test
    void aLossInMidUploadIsA503AndAFullStopLosesNothing() throws IOException {
        try (RawConnection upload =
                new RawConnection(fleet.get(0), "PUT /v1/jobs/again HTTP/1.1", "Content-Length: " + INPUT.length())) {
            upload.send(INPUT.substring(0, 20_000_000));
            fleet.get(2).kill();
            assertThat(upload.send(INPUT.substring(20_000_000)).readAll())
                    .startsWith("HTTP/1.1 503")
                    .contains("Retry-After");
        }
        fleet.get(0).client().put("/v1/jobs/again", INPUT).expect(201);
        fleet.get(1).kill();
        assertThat(fleet.get(0).client().post("/v1/jobs", "a\n").expect(503).detail())
                .containsAnyOf("majority", "lost");
        await().atMost(Duration.ofSeconds(30)).until(() -> !fleet.get(0).isReady());
        fleet.get(0).kill();
        fleet.revive();
        assertSorted(
                fleet.get(2).client().get("/v1/jobs/again/result").expect(200).text());
    }

    @Test
    void aRollingRestartFailsNoRequest() throws Exception {
        String input = Lines.random(30_000);
        String sorted = Lines.sorted(input);
        fleet.get(0).client().put("/v1/jobs/old", input).expect(201);
        AtomicBoolean rolling = new AtomicBoolean(true);
        Callable<Integer> load = () -> {
            int rounds = 0;
            for (; rolling.get(); rounds++) {
                String job = "/v1/jobs/"
                        + ready().post("/v1/jobs", input)
                                .expect(201)
                                .json()
                                .get("id")
                                .asString();
                assertThat(ready().get(job + "/result").expect(200).text().equals(sorted))
                        .isTrue();
                assertThat(ready().get("/v1/jobs/old/result").expect(200).text().equals(sorted))
                        .isTrue();
                ready().delete(job).expect(204);
            }
            return rounds;
        };
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            List<Future<Integer>> loads = List.of(clients.submit(load), clients.submit(load));
            try {
                for (Service replica : fleet.all()) {
                    ProcessHandle process = ProcessHandle.of(replica.pid()).orElseThrow();
                    process.destroy();
                    process.onExit().get();
                    fleet.revive();
                }
            } finally {
                rolling.set(false);
            }
            for (Future<Integer> rounds : loads) {
                assertThat(rounds.get()).isGreaterThan(3);
            }
        }
    }

    private Client ready() {
        List<Service> replicas = new ArrayList<>(fleet.all());
        Collections.shuffle(replicas);
        return replicas.stream()
                .filter(Service::isReady)
                .findFirst()
                .orElseThrow()
                .client();
    }
}
