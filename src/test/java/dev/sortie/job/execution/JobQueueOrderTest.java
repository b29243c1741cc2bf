package dev.sortie.job.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.request.Parameters;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which callers' jobs start. A job's owner is the first letter of its id. */
class JobQueueOrderTest {
    private static final JobRequest REQUEST =
            JobRequest.parse(new Parameters(Map.of()), new JobRequest.Ttl(Duration.ofDays(1), Duration.ofDays(1)), 1);

    private static List<Job> jobs(String ids) {
        return Stream.of(ids.split(" "))
                .filter(id -> !id.isEmpty())
                .map(id -> Job.of(UUID.randomUUID(), new JobName(id.substring(0, 1), id), Instant.EPOCH, REQUEST))
                .toList();
    }

    private static String take(JobQueue queue, String queued, String running) {
        return queue.take(jobs(queued), jobs(running)).stream()
                .map(job -> job.name().id())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "a1 a2 a3, '', a1 a2",
        "a1 a2 a3 b1 b2, '', a1 b1",
        "a3 a4 b1 b2, a1 a2, b1",
        "a3 b2, a1 b1, ''",
        "a3 b1 c1 d1, a1 a2, b1 c1"
    })
    void placesGoToTheCallersWithTheFewest(String queued, String running, String started) {
        assertThat(take(new JobQueue(2), queued, running)).isEqualTo(started);
    }

    @Test
    void callersTakeTurnsHoweverOldTheirJobsAre() {
        JobQueue queue = new JobQueue(1);
        assertThat(take(queue, "a1 a2 b1 b2 c1", "")).isEqualTo("a1 b1");
        assertThat(take(queue, "a2 b2 c1", "b1")).isEqualTo("c1");
        assertThat(take(queue, "a2 b2", "c1")).isEqualTo("a2");
    }
}
