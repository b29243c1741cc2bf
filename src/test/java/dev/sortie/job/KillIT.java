package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Kills the service while several callers upload, wait for merges and delete, and checks that all acknowledged work
 * survives. The system properties {@code kills} and {@code seed} make a longer or a different run.
 */
@Tag("slow")
class KillIT {
    private static final int KILLS = Integer.getInteger("kills", 2);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int CALLERS = 4;
    private static final int FAN_IN = 2;

    private final Random random = new Random(SEED);
    private final Queue<Tracked> jobs = new ConcurrentLinkedQueue<>();
    private final Queue<Tracked> toDelete = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> seen = new TreeMap<>();
    private final Semaphore requests = new Semaphore(0);

    @AutoClose
    private Service service;

    @Test
    void acknowledgedJobsSurviveAndNothingElseRemains() throws Exception {
        service = Service.start(
                List.of("-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "--sortie.memory=16MB",
                "--sortie.fan-in=" + FAN_IN);
        for (int kill = 0; kill < KILLS; kill++) {
            workUntilKilled();
            service.restart();
            jobs.removeIf(job -> !job.check());
            await().untilAsserted(this::assertNoOrphans);
            toDelete.clear();
            toDelete.addAll(jobs);
        }
        jobs.forEach(Tracked::delete);
        service.awaitEmpty();
        assertThat(service.log()).doesNotContain(" ERROR ", Lines.SECRET);
        System.out.println(KILLS + " kills with seed " + SEED + ": " + seen);
    }

    /** The moment is counted in requests, so that a slow machine gets as far as a fast one. */
    private void workUntilKilled() throws Exception {
        requests.drainPermits();
        List<Future<?>> callers = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int caller = 0; caller < CALLERS; caller++) {
                Random own = new Random(random.nextLong());
                callers.add(threads.submit(
                        () -> assertThatThrownBy(() -> work(own)).isInstanceOf(UncheckedIOException.class)));
            }
            boolean reached = requests.tryAcquire(random.nextInt(8, 40), 1, TimeUnit.MINUTES);
            Thread.sleep(random.nextInt(20));
            service.kill();
            for (Future<?> caller : callers) {
                caller.get();
            }
            assertThat(reached).isTrue();
        }
    }

    private void work(Random own) {
        for (int step = 0; step < 1000; step++) {
            Tracked old = own.nextInt(5) < 3 ? toDelete.poll() : null;
            if (old != null) {
                old.delete();
            } else {
                Tracked job = new Tracked(own);
                jobs.add(job);
                job.upload();
                toDelete.add(job);
            }
        }
    }

    /** Once all jobs have ended, the disk holds runs only, and as much of them as the quota is charged with. */
    private void assertNoOrphans() throws IOException {
        List<Path> files = service.files();
        assertThat(files).isEqualTo(service.runs());
        assertThat(files.stream().mapToLong(file -> file.toFile().length()).sum())
                .isEqualTo(service.gauge("diskUsed"));
        assertThat(files.size()).as("runs on disk").isBetween(jobs.size(), FAN_IN * jobs.size());
    }

    /** A job, with what the service has said of it. */
    private final class Tracked {
        private final String path;
        private final List<String> parts;
        private boolean made;
        private int accepted;
        private boolean deleting;
        private boolean deleted;

        Tracked(Random own) {
            path = "/v1/jobs/" + Long.toHexString(own.nextLong());
            int count = own.nextBoolean() ? 1 : own.nextInt(3, 6);
            parts = Stream.generate(() -> Lines.random(own.nextInt(1, count == 1 ? 30_000 : 8000)))
                    .limit(count)
                    .toList();
        }

        void upload() {
            if (parts.size() == 1) {
                put(path, parts.getFirst()).expect(201);
                made = true;
                accepted = 1;
                return;
            }
            put(path + "?parts=" + parts.size(), "").expect(201);
            for (made = true; accepted < parts.size(); accepted++) {
                putPart(accepted).expect(200);
            }
        }

        private Response putPart(int index) {
            return put(path + "/parts/" + (index + 1), parts.get(index));
        }

        private Response put(String target, String body) {
            requests.release();
            return service.client().put(target, body);
        }

        void delete() {
            deleting = true;
            requests.release();
            service.client().delete(path).expect(204);
            deleted = true;
        }

        /** An unacknowledged upload was either accepted with its response lost, or fails and can be sent again. */
        private void redoIfCutOff() {
            String state = await().until(
                            () -> service.client().get(path).json().get("state").asString(),
                            now -> !now.equals("receiving"));
            if (state.equals("failed")) {
                upload();
            }
        }

        /** Checks it after a restart, completes it, and tells whether it exists. */
        boolean check() {
            Response answer = service.client().get(path);
            boolean exists = answer.status() != 404;
            String stage = deleted
                    ? "deleted"
                    : deleting
                            ? "being deleted"
                            : !made ? "unacknowledged" : accepted < parts.size() ? "short of parts" : "acknowledged";
            String state = exists ? answer.expect(200).json().get("state").asString() : "absent";
            seen.merge(stage + ", " + state, 1, Integer::sum);
            if (deleted || (made && !deleting)) {
                assertThat(exists).as("%s, %s, exists", path, stage).isEqualTo(!deleted);
            }
            if (exists) {
                if (parts.size() == 1 && !made) {
                    redoIfCutOff();
                }
                for (int index = accepted; parts.size() > 1 && index < parts.size(); index++) {
                    // Only the part in flight may have been accepted without an acknowledgement.
                    assertThat(putPart(index).status()).isIn(200, index == accepted ? 409 : 200);
                }
                service.client().get(path + "/result").expectResult(Lines.sorted(String.join("", parts)));
                made = true;
                accepted = parts.size();
                deleting = false;
            }
            return exists;
        }
    }
}
