package dev.sortie.cluster.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cluster.chaos.JobHistory.Facts;
import dev.sortie.testing.Client;
import dev.sortie.testing.Response;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Random calls on jobs that all callers share, with every answer entered in its {@link JobHistory}. Thread-safe. */
final class Workload {
    /** Stands for the status of a call that may or may not have taken effect. */
    private static final int IN_DOUBT = 0;

    private static final Set<Integer> RETRYABLE = Set.of(408, 429, 503);
    private static final Duration BACK_OFF = Duration.ofMillis(100);

    /** The number of jobs at which deletes begin. */
    private static final int POPULATION = 10;

    /** One job in ten is never deleted, so that it lives through many faults. All jobs must fit one page of the list. */
    private static final int MOST_KEPT = 300;

    private final Queue<JobHistory> jobs = new ConcurrentLinkedQueue<>();
    private final Set<JobHistory> kept = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();

    /** Makes one call. */
    void step(Client replica, Random random) {
        List<JobHistory> live =
                jobs.stream().filter(job -> job.facts().exists()).toList();
        int choice = random.nextInt(100);
        if (live.isEmpty() || choice < 15) {
            JobHistory job = new JobHistory(random);
            if (random.nextInt(10) == 0 && kept.size() < MOST_KEPT) {
                kept.add(job);
            }
            create(replica, job);
            return;
        }
        JobHistory job = pick(live, random);
        List<JobHistory> unfinished =
                live.stream().filter(each -> !missingParts(each).isEmpty()).toList();
        List<JobHistory> deletable =
                live.stream().filter(each -> !kept.contains(each)).toList();
        if (choice < 50 && !unfinished.isEmpty()) {
            sendNextPart(replica, pick(unfinished, random), random);
        } else if (choice < 60) {
            status(replica, random.nextBoolean() ? job : pick(List.copyOf(jobs), random));
        } else if (choice < 65) {
            list(replica);
        } else if (choice < 80 || deletable.size() < POPULATION) {
            download(replica, job);
        } else {
            delete(replica, pick(deletable, random));
        }
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }

    private static List<Integer> missingParts(JobHistory job) {
        Set<Integer> accepted = job.facts().parts();
        return IntStream.rangeClosed(1, job.parts)
                .filter(part -> !accepted.contains(part))
                .boxed()
                .toList();
    }

    private void create(Client replica, JobHistory job) {
        Facts before = job.facts();
        jobs.add(job);
        Response answer = job.parts == 0
                ? call("upload", () -> replica.put(job.path(), job.input(1)))
                : call("create", () -> replica.put(job.path() + "?parts=" + job.parts, ""));
        enter(job, before, answer, 201);
    }

    /** Part 1 goes first, as the others would wait for it. */
    private void sendNextPart(Client replica, JobHistory job, Random random) {
        List<Integer> missing = missingParts(job);
        if (!missing.isEmpty()) {
            sendPart(replica, job, missing.contains(1) ? 1 : pick(missing, random));
        }
    }

    private void sendPart(Client replica, JobHistory job, int part) {
        Facts before = job.facts();
        Response answer = call("part", () -> replica.put(job.path() + "/parts/" + part, job.input(part)));
        if (answer.status() == 409) {
            // The part was accepted but the response was lost, or another caller is sending it.
            status(replica, job);
            return;
        }
        enter(job, before, answer, 200);
        if (answer.status() == 200) {
            assertThat(before.parts()).as("%s took a part again", job.id).doesNotContain(part);
            assertThat(job.facts().parts()).contains(part);
        }
    }

    private void status(Client replica, JobHistory job) {
        Facts before = job.facts();
        Response answer = call("status", () -> replica.get(job.path()));
        enter(job, before, answer, 200);
    }

    private static void enter(JobHistory job, Facts before, Response answer, int success) {
        if (answer.status() == 404) {
            job.sawAbsent(before);
        } else if (answer.status() != IN_DOUBT) {
            job.sawJob(before, answer.expect(success).json());
        }
    }

    private Response download(Client replica, JobHistory job) {
        Facts before = job.facts();
        Response answer = call("download", () -> replica.get(job.path() + "/result"));
        if (answer.status() == 404) {
            job.sawAbsent(before);
        } else if (answer.status() == 409) {
            job.sawNoResult(before);
        } else if (answer.status() != IN_DOUBT) {
            answer.expectResult(job.result());
            job.sawState(before, "succeeded");
        }
        return answer;
    }

    private void delete(Client replica, JobHistory job) {
        Facts before = job.facts();
        job.sendingDelete();
        Response answer = call("delete", () -> replica.delete(job.path()));
        if (answer.status() == 404) {
            job.sawAbsent(before);
        } else if (answer.status() != IN_DOUBT) {
            answer.expect(204);
            job.sawDeleted(before);
        }
    }

    private Response list(Client replica) {
        Map<JobHistory, Facts> before = new HashMap<>();
        jobs.forEach(job -> before.put(job, job.facts()));
        Response answer = call("list", () -> replica.get("/v1/jobs?limit=1000"));
        if (answer.status() != IN_DOUBT) {
            Map<String, JsonNode> listed = new HashMap<>();
            answer.expect(200)
                    .json()
                    .get("jobs")
                    .forEach(job -> listed.put(job.get("id").asString(), job));
            before.forEach((job, facts) -> {
                if (listed.containsKey(job.id)) {
                    job.sawJob(facts, listed.get(job.id));
                } else {
                    job.sawAbsent(facts);
                }
            });
        }
        return answer;
    }

    private Response call(String operation, Supplier<Response> exchange) {
        try {
            Response answer = exchange.get();
            counts.merge(operation + " " + answer.status(), 1, Integer::sum);
            if (!RETRYABLE.contains(answer.status())) {
                return answer;
            }
        } catch (UncheckedIOException broken) {
            counts.merge(operation + " broken", 1, Integer::sum);
        }
        LockSupport.parkNanos(BACK_OFF.toNanos());
        return new Response(IN_DOUBT, null, new byte[0]);
    }

    /**
     * Sends all missing parts, and reads every job through a replica. Tells whether that worked; a contradiction is thrown.
     */
    boolean finishAndRead(Client replica) {
        boolean done = list(replica).status() == 200;
        for (JobHistory job : jobs) {
            if (job.facts().exists()) {
                missingParts(job).forEach(part -> sendPart(replica, job, part));
                done &= download(replica, job).status() == 200
                        || job.facts().states().contains("failed");
            }
        }
        return done;
    }

    /** How often each operation got each status. */
    Map<String, Integer> counts() {
        return new TreeMap<>(counts);
    }
}
