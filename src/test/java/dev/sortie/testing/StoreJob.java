package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A job of a service or a fleet that has the store {@code lake}. Its output, if any, is {@code sorted} in {@code out}. */
public record StoreJob(String id, String query, Path out) {
    /** {@code query} may name {@code OUT}, which is replaced by a directory of the job's own. */
    public static StoreJob submit(Service service, Path lake, String query) throws IOException {
        String id = UUID.randomUUID().toString();
        Path out = Files.createDirectory(lake.resolve(id));
        StoreJob job = new StoreJob(id, query.replace("OUT", "lake/" + id), out);
        service.client().put(job.path() + "?" + job.query(), "").expect(202);
        return job;
    }

    public String path() {
        return "/v1/jobs/" + id;
    }

    /** Polls without a pause, as some stages are short. The condition is not asked once the job has ended. */
    public JsonNode awaitStatus(Service service, Predicate<JsonNode> condition) {
        return await().atMost(Fleet.RECOVERY)
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> service.client().get(path()),
                        answer -> answer.status() == 200 && (hasEnded(answer.json()) || condition.test(answer.json())))
                .json();
    }

    private static boolean hasEnded(JsonNode status) {
        return List.of("succeeded", "failed").contains(status.get("state").asString());
    }

    /** Waits until a task of {@code stage} runs and so many are done, and fails if the job ends first. */
    public JsonNode awaitStage(Service service, String stage, int done) {
        JsonNode status = awaitStatus(
                service,
                now -> !runners(now, stage).isEmpty()
                        && stage(now, stage).path("done").asInt(0) >= done);
        assertThat(hasEnded(status)).as(status::toString).isFalse();
        return status;
    }

    /** The names of the replicas that run a task of {@code stage}. */
    public static List<String> runners(JsonNode status, String stage) {
        return status.at("/progress/running")
                .valueStream()
                .filter(task -> task.get("stage").asString().equals(stage))
                .map(task -> task.get("replica").asString())
                .toList();
    }

    public static JsonNode stage(JsonNode status, String name) {
        return status.at("/progress/stages")
                .valueStream()
                .filter(stage -> stage.get("name").asString().equals(name))
                .findFirst()
                .orElse(status.path(name));
    }

    public JsonNode awaitSuccess(Service service) {
        JsonNode status = await().atMost(Fleet.RECOVERY.multipliedBy(2))
                .pollDelay(Duration.ZERO)
                .until(
                        () -> service.client().get(path() + "?wait=10s"),
                        answer -> answer.status() == 200 && hasEnded(answer.json()))
                .json();
        assertThat(status.get("state").asString()).as(status::toString).isEqualTo("succeeded");
        return status;
    }

    /** Watches the output meanwhile, where no file may ever show. Returns the problem. */
    public JsonNode awaitFailure(Service service) throws IOException {
        AtomicBoolean shown = new AtomicBoolean();
        JsonNode status = awaitStatus(service, _ -> {
            shown.compareAndSet(false, Files.exists(out.resolve("sorted")));
            return false;
        });
        assertThat(status.get("state").asString()).isEqualTo("failed");
        assertThat(shown).as("the output has shown").isFalse();
        assertThat(ExpectedOutput.everythingIn(out)).isEmpty();
        return status.get("problem");
    }

    /** Fails unless the output is right and nothing else is left. Returns the files' checksums. */
    public Map<String, String> verify(Events input) throws IOException {
        assertThat(out.toFile().list()).containsExactly("sorted");
        return new ExpectedOutput(input, query).verify(out.resolve("sorted"));
    }
}
