package dev.sortie.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.job.JobState;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Kills the service while several callers upload, wait for merges and delete, and holds it to what it had told them.
 * The system properties {@code kills} and {@code seed} make a longer or another run.
 */
class KillIT {
    private static final int KILLS = Integer.getInteger("kills", 2);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int CALLERS = 4;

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
                "--sortie.fan-in=2");
        for (int kill = 0; kill < KILLS; kill++) {
            workUntilKilled();
            Set<String> named = namedFiles();
            count("files left unnamed", service.files().size() - named.size());
            count("jobs killed while sorting", (int) manifests().stream()
                    .filter(manifest -> manifest.state() == JobState.SORTING)
                    .count());
            service.restart();
            jobs.removeIf(job -> !job.check());
            await().ignoreExceptionsInstanceOf(NoSuchFileException.class)
                    .untilAsserted(() -> assertThat(service.files())
                            .map(file -> file.getFileName().toString())
                            .containsExactlyInAnyOrderElementsOf(namedFiles()));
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

    private List<Manifest> manifests() throws IOException {
        List<Manifest> manifests = new ArrayList<>();
        for (Path file : service.files()) {
            if (file.toString().endsWith(".job")) {
                manifests.add(ManifestFiles.decode(Files.readAllBytes(file)));
            }
        }
        return manifests;
    }

    private Set<String> namedFiles() throws IOException {
        Set<String> names = new HashSet<>();
        for (Manifest manifest : manifests()) {
            names.add(manifest.job().uuid() + ".job");
            manifest.contents().runs().forEach(held -> names.add(held.run().id() + ".run"));
        }
        return names;
    }

    private void count(String what, int more) {
        seen.merge(what, more, Integer::sum);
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

        private Answer putPart(int index) {
            return put(path + "/parts/" + (index + 1), parts.get(index));
        }

        private Answer put(String target, String body) {
            requests.release();
            return service.client().put(target, body);
        }

        void delete() {
            deleting = true;
            requests.release();
            service.client().delete(path).expect(204);
            deleted = true;
        }

        /** Checks it after a restart, completes it, and tells whether it exists. */
        boolean check() {
            Answer answer = service.client().get(path);
            boolean exists = answer.status() != 404;
            String stage = deleted
                    ? "deleted"
                    : deleting
                            ? "being deleted"
                            : !made ? "unacknowledged" : accepted < parts.size() ? "short of parts" : "acknowledged";
            count(stage + (exists ? ", present" : ", absent"), 1);
            if (deleted || (made && !deleting)) {
                assertThat(exists).as("%s, %s, exists", path, stage).isEqualTo(!deleted);
            }
            if (exists) {
                answer.expect(200);
                for (int index = accepted; parts.size() > 1 && index < parts.size(); index++) {
                    // Only the part that was under way may have been accepted unheard.
                    assertThat(putPart(index).status()).isIn(200, index == accepted ? 409 : 200);
                }
                String result =
                        service.client().get(path + "/result").expect(200).text();
                assertThat(result.equals(Lines.sorted(String.join("", parts))))
                        .as("%s is right", path)
                        .isTrue();
                made = true;
                accepted = parts.size();
                deleting = false;
            }
            return exists;
        }
    }
}
