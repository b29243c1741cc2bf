package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** The shared service or the {@link SharedFleet}, for tests that run on both. Its calls go to the replicas in turn. */
public final class Deployment {
    private final List<Service> replicas;
    private final Path lake;
    private int calls;

    public Deployment(List<Service> replicas, Path lake) {
        this.replicas = replicas;
        this.lake = lake;
    }

    /** The shared deployment of 1 or 3 replicas. */
    public static Deployment of(int size) throws IOException {
        return size == 1
                ? new Deployment(List.of(Service.shared()), Service.shared().lake())
                : new Deployment(SharedFleet.get().all(), SharedFleet.LAKE);
    }

    public List<Service> replicas() {
        return replicas;
    }

    private Service next() {
        return replicas.get(calls++ % replicas.size());
    }

    public Client client() {
        return next().client();
    }

    /** Writes a file to the lake, and returns its name for {@code input}. */
    public String file(byte[] bytes) {
        try {
            String name = UUID.randomUUID().toString();
            Files.write(lake.resolve(name), bytes);
            return "lake/" + name;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String file(String text) {
        return file(text.getBytes(UTF_8));
    }

    /** Submits a job with {@code input}. See {@link StoreJob#submit}. */
    public StoreJob submit(String query, List<String> inputs) throws IOException {
        return StoreJob.submit(next(), lake, query + "&input=" + String.join("&input=", inputs));
    }

    /** Runs a job with {@code input} to its success. */
    public StoreJob run(String query, List<String> inputs) throws IOException {
        StoreJob job = submit(query, inputs);
        status(job);
        return job;
    }

    /** Runs a job of one upload, or of several parts, to its success. */
    public StoreJob upload(String query, List<String> parts) throws IOException {
        String id = UUID.randomUUID().toString();
        StoreJob job = new StoreJob(id, query.replace("OUT", "lake/" + id), Files.createDirectory(lake.resolve(id)));
        boolean whole = parts.size() == 1;
        Response made = client().put(
                        job.path() + "?" + job.query() + (whole ? "" : "&parts=" + parts.size()),
                        whole ? parts.getFirst() : "");
        assertThat(made.status()).as(made::text).isIn(201, 202);
        for (int part = 1; part <= parts.size() && !whole; part++) {
            client().put(job.path() + "/parts/" + part, parts.get(part - 1)).expect(200);
        }
        status(job);
        return job;
    }

    /** The status of a job once it has succeeded. */
    public JsonNode status(StoreJob job) {
        return job.awaitSuccess(next());
    }

    public Response result(StoreJob job) {
        return client().get(job.path() + "/result");
    }

    /** The names of the run files on all replicas. */
    public Set<Path> runs() throws IOException {
        Set<Path> names = new HashSet<>();
        for (Service replica : replicas) {
            replica.runs().forEach(run -> names.add(run.getFileName()));
        }
        return names;
    }

    /** Deletes all jobs, and fails unless that frees the disks. */
    public void clear() {
        replicas.getFirst().deleteJobs();
        await().pollDelay(Duration.ZERO)
                .atMost(Fleet.RECOVERY)
                .untilAsserted(() -> assertThat(runs()).isEmpty());
    }
}
