package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Events;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowingConsumer;
import tools.jackson.databind.JsonNode;

/**
 * Uploads, downloads and jobs on a store, each call to any replica, whether that is up or not. A call is sent again only after a
 * broken connection or a {@code Retry-After}. Any other error, and any wrong result, fails the test.
 */
final class RetryingLoad implements AutoCloseable {
    private static final int MAX_TRIES = 40;
    private static final Events EVENTS = Events.random(12_000, 1, false);
    private static final String STORE_QUERY = "by=n,id&input=lake/in/&output=OUT/sorted/&split-size=400KB";

    private final List<Service> replicas;
    private final Path lake;
    private final AtomicInteger uploads = new AtomicInteger();
    private final AtomicInteger downloads = new AtomicInteger();
    private final AtomicInteger storeJobs = new AtomicInteger();
    private final Map<String, Integer> retries = new ConcurrentSkipListMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> callers = new ArrayList<>();
    private volatile boolean stopped;

    RetryingLoad(List<Service> replicas, Path lake) throws IOException {
        this.replicas = replicas;
        this.lake = lake;
        EVENTS.writeTo(lake.resolve("in"), 3);
        upload(uploads.getAndIncrement());
        repeat(uploads, this::upload);
        repeat(downloads, _ -> download(ThreadLocalRandom.current().nextInt(uploads.get())));
        repeat(storeJobs, this::sortStore);
    }

    private void repeat(AtomicInteger done, ThrowingConsumer<Integer> step) {
        callers.add(threads.submit(() -> {
            for (; !stopped; done.incrementAndGet()) {
                step.accept(done.get());
            }
        }));
    }

    /** Every other input is large enough to be distributed. */
    private static String input(int job) {
        return Lines.random(job % 2 == 0 ? 25_000 : 500, job);
    }

    private void upload(int job) {
        create("/v1/jobs/upload-" + job, "copies=" + (job % 3 == 0 ? 1 : 2), input(job));
    }

    private void download(int job) {
        call(client -> client.get("/v1/jobs/upload-" + job + "/result")).expectResult(Lines.sorted(input(job)));
    }

    private void sortStore(int number) throws IOException {
        String id = "stored-" + number;
        StoreJob job =
                new StoreJob(id, STORE_QUERY.replace("OUT", "lake/" + id), Files.createDirectory(lake.resolve(id)));
        create(job.path(), job.query(), "");
        JsonNode status;
        do {
            status = call(client -> client.get(job.path() + "?wait=10s"))
                    .expect(200)
                    .json();
            assertThat(status.get("state").asString()).as(status::toString).isNotEqualTo("failed");
        } while (!stopped && !status.get("state").asString().equals("succeeded"));
        job.awaitSuccess(replicas.getFirst());
        job.verify(EVENTS);
    }

    /** A try that was left in doubt may have made the job. */
    private void create(String path, String query, String body) {
        AtomicInteger tries = new AtomicInteger();
        Response answer = call(client -> {
            tries.incrementAndGet();
            return client.put(path + "?" + query, body);
        });
        assertThat(answer.status())
                .as(answer::text)
                .isIn(tries.get() == 1 ? List.of(201, 202) : List.of(200, 201, 202, 409));
    }

    private Response call(Function<Client, Response> request) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Service replica = replicas.get(ThreadLocalRandom.current().nextInt(replicas.size()));
            try {
                Response answer = request.apply(replica.client());
                if (answer.header("Retry-After") == null) {
                    return answer;
                }
                retries.merge(answer.json().get("code").asString(), 1, Integer::sum);
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(Long.parseLong(answer.header("Retry-After"))));
            } catch (UncheckedIOException e) {
                retries.merge(e.getCause().getClass().getSimpleName(), 1, Integer::sum);
            }
        }
        throw new AssertionError("A call has failed " + MAX_TRIES + " times. All retries: " + retries);
    }

    /** Waits for more calls of each kind, and for every combination of size and copies. */
    void awaitProgress() {
        int uploaded = uploads.get() + 6;
        int downloaded = downloads.get() + 6;
        int stored = storeJobs.get() + 2;
        await().atMost(Fleet.RECOVERY.multipliedBy(2)).until(() -> {
            for (Future<?> caller : callers) {
                if (caller.isDone()) {
                    caller.get();
                }
            }
            return uploads.get() >= uploaded && downloads.get() >= downloaded && storeJobs.get() >= stored;
        });
    }

    /** Ends the load, and reads every job that was acknowledged. */
    void finish() throws InterruptedException, ExecutionException {
        stopped = true;
        for (Future<?> caller : callers) {
            caller.get();
        }
        IntStream.range(0, uploads.get()).forEach(this::download);
        System.out.printf(
                "%s uploads, %s downloads and %s jobs on a store, with these retries: %s%n",
                uploads, downloads, storeJobs, retries);
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }
}
