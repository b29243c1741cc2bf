package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Service;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Those who watch a job at the moment that its upload ends see no state that it was never in. */
@Tag("slow")
@Timeout(180)
class JobStateIT {
    private static final int JOBS = 1000;
    private static final int WATCHERS = 8;

    private final AtomicInteger current = new AtomicInteger();

    @Test
    void aJobThatSucceedsIsNeverShownAsFailed() throws Exception {
        try (Service service = Service.prepare("--sortie.memory=16MB");
                ExecutorService threads = Executors.newCachedThreadPool()) {
            service.restart();
            List<Future<Integer>> watchers = Stream.generate(() -> threads.submit(watcher(service)))
                    .limit(WATCHERS)
                    .toList();
            try {
                for (; current.get() < JOBS; current.incrementAndGet()) {
                    service.client().put("/v1/jobs/" + current, "b\na\n").expect(201);
                }
            } finally {
                current.set(JOBS);
            }
            for (Future<Integer> sightings : watchers) {
                assertThat(sightings.get()).isPositive();
            }
        }
    }

    /** Asks for the job that is under way, and counts how often it was there. */
    private Callable<Integer> watcher(Service service) {
        return () -> {
            int sightings = 0;
            while (current.get() < JOBS) {
                try (RawConnection wire = new RawConnection(service, "GET /v1/jobs/" + current + " HTTP/1.1")) {
                    String answer = wire.readAll();
                    assertThat(answer).doesNotContain("\"failed\"");
                    sightings += answer.startsWith("HTTP/1.1 200") ? 1 : 0;
                }
            }
            return sightings;
        };
    }
}
