package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A paused replica, as in a long garbage collection, blocks no other replica and undoes nothing when it resumes. */
@Tag("slow")
class PausedReplicaIT extends SharedFleetTests {
    private static final Duration STATUS_BOUND = Duration.ofSeconds(3);

    /** Longer than a status call may take, and too short for the replica to count as lost. */
    private static final Duration SHORT_PAUSE = Duration.ofSeconds(4);

    private static final String INPUT = Lines.random(50_000);

    @Test
    void theOthersAnswerWhileAnyOneIsPaused() throws IOException {
        replica(0).put("/v1/jobs/stored", INPUT).expect(201);
        for (int index : leaderFirst()) {
            Service paused = fleet.get(index);
            List<Service> others = fleet.without(paused);
            paused.pause();
            Instant end = Instant.now().plus(SHORT_PAUSE);
            assertPromptStatus(others, () -> Instant.now().isBefore(end));
            others.getFirst().client().put("/v1/jobs/small" + index, "b\na\n").expect(201);
            others.getLast().client().get("/v1/jobs/small" + index + "/result").expectResult("a\nb\n");
            others.getLast().client().get("/v1/jobs/stored/result").expectResult(Lines.sorted(INPUT));
            paused.resume();
            fleet.revive();
            fleet.awaitTwoCopiesOfEach();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theOthersAnswerWhileOneStutters(boolean leader) throws Exception {
        replica(0).put("/v1/jobs/stored", INPUT).expect(201);
        Service stuttering = fleet.get(leaderFirst().get(leader ? 0 : 1));
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<?> stutter = thread.submit(() -> {
                for (int round = 0; round < 3; round++) {
                    stuttering.pause();
                    Thread.sleep(SHORT_PAUSE);
                    stuttering.resume();
                    Thread.sleep(300);
                }
                return null;
            });
            assertPromptStatus(fleet.without(stuttering), () -> !stutter.isDone());
            stutter.get();
        }
    }

    private List<Integer> leaderFirst() {
        List<Integer> indexes = new ArrayList<>();
        for (int index = 0; index < fleet.all().size(); index++) {
            indexes.add(fleet.status(index).path("leader").asBoolean(false) ? 0 : index, index);
        }
        return indexes;
    }

    private static void assertPromptStatus(List<Service> replicas, BooleanSupplier goOn) {
        do {
            for (String target : List.of("/v1/jobs/stored", "/v1/jobs", "/v1/cluster")) {
                for (Service replica : replicas) {
                    Instant start = Instant.now();
                    Response answer = replica.client().get(target);
                    assertThat(Duration.between(start, Instant.now()))
                            .as("the time for %s", target)
                            .isLessThan(STATUS_BOUND);
                    answer.expect(200);
                }
            }
        } while (goOn.getAsBoolean());
    }

    @Test
    void anUploadThatWakesUpLateDoesNotUndoItsJob() throws Exception {
        String first = Lines.random(100, 1);
        String late = Lines.random(100, 2);
        String second = Lines.random(100, 3);
        List<String> jobs =
                IntStream.range(0, 18).mapToObj(job -> "/v1/jobs/late" + job).toList();
        List<RawConnection> uploads = new ArrayList<>();
        try {
            for (String job : jobs) {
                replica(1).put(job + "?parts=2", "").expect(201);
                replica(1).put(job + "/parts/1", first).expect(200);
            }
            for (String job : jobs) {
                uploads.add(new RawConnection(
                        fleet.get(0), "PUT " + job + "/parts/2 HTTP/1.1", "Content-Length: " + late.length()));
            }
            send(uploads, late.substring(0, 3000));
            Thread.sleep(1000);
            // While a third replica is slow, what the receiver tells the cluster is in flight as it stops.
            fleet.get(2).pause();
            send(uploads, late.substring(3000, 6000));
            Thread.sleep(600);
            fleet.get(0).pause();
            fleet.get(2).resume();

            for (String job : jobs) {
                await().atMost(Fleet.RECOVERY)
                        .untilAsserted(
                                () -> replica(1).put(job + "/parts/2", second).expect(200));
            }
            assertSucceeded(jobs, List.of(fleet.get(2)), first + second);

            fleet.get(0).resume();
            assertThat(uploads)
                    .map(upload -> finish(upload, late.substring(6000)))
                    .noneMatch(answer -> answer.startsWith("HTTP/1.1 2"));
        } finally {
            for (RawConnection upload : uploads) {
                upload.close();
            }
        }
        fleet.revive();
        assertSucceeded(jobs, fleet.all(), first + second);
        // By now any run that was wrongly taken for an orphan is gone.
        fleet.awaitTwoCopiesOfEach();
        assertSucceeded(jobs, fleet.all(), first + second);
    }

    /** Sends the rest of a body, and gives the answer, which is empty if the replica has hung up. */
    private static String finish(RawConnection upload, String rest) {
        try {
            return upload.send(rest).readAll();
        } catch (IOException hungUp) {
            return "";
        }
    }

    private static void send(List<RawConnection> uploads, String text) throws IOException {
        for (RawConnection upload : uploads) {
            upload.send(text);
        }
    }

    private static void assertSucceeded(List<String> jobs, List<Service> replicas, String input) {
        for (Service replica : replicas) {
            assertThat(jobs)
                    .map(job -> replica.client()
                            .get(job)
                            .expect(200)
                            .json()
                            .get("state")
                            .asString())
                    .containsOnly("succeeded");
            jobs.forEach(job -> replica.client().get(job + "/result").expectResult(Lines.sorted(input)));
        }
    }
}
