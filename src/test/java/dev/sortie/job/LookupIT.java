package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Deployment;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Lookups;
import dev.sortie.testing.Operation;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Rows.Row;
import dev.sortie.testing.Service;
import dev.sortie.testing.StoreJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup equals the same filter over the whole result. */
@Tag("slow")
@Timeout(180)
@ParameterizedClass
@ValueSource(ints = {1, 3})
class LookupIT {
    private final Deployment sortie;

    LookupIT(int replicas) throws IOException {
        sortie = Deployment.of(replicas);
    }

    @AfterEach
    void clear() {
        sortie.clear();
    }

    /** The seeds give each column as the first key, and no shuffle. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 13, 5, 6, 7, 8})
    void equalsAFilter(int seed) throws IOException {
        Random random = new Random(seed);
        Operation operation = Operation.seeded(seed, 40, 100);
        List<List<Row>> files = operation.files(random, 1500, 700, 900);
        StoreJob job = sortie.upload(
                operation.query(), files.stream().map(operation.rows()::text).toList());
        List<Row> all = operation.result(files);
        for (int lookups = 0; lookups < 15; lookups++) {
            Lookups.checkRandom(sortie.client(), job, operation, all, random);
        }
    }

    @Test
    void refusesWhatCannotBeLookedUp() throws IOException {
        String result = sortie.upload("format=csv&by=n", List.of("n\n2\n1\n")).path() + "/result?";
        String shuffled = sortie.upload("shuffle=1", List.of("a\nb\n")).path() + "/result?";
        Map.of(
                        result + "key=1&shard=1&shards=2", "not for both",
                        result + "key=1&key=2", "has only 1 key",
                        result + "key=1&to=2", "has only 1 key",
                        result + "from=1x2y", "cannot be looked up",
                        shuffled + "key=a", "shuffled")
                .forEach((target, detail) -> assertThat(sortie.client()
                                .get(target)
                                .expectProblem(400, "invalid-parameter")
                                .detail())
                        .contains(detail));
    }

    @Test
    void aSmallLookupPassesLargeRequestsThatWaitForMemory() throws IOException {
        String lines = Lines.random(20_000);
        StoreJob job = sortie.upload("", List.of(lines, Lines.random(9000), Lines.random(8000)));
        String line = lines.substring(0, Lines.LENGTH);
        List<RawConnection> stalled = new ArrayList<>();
        try {
            for (Service replica : sortie.replicas()) {
                for (int count = 0; count < 24; count++) {
                    stalled.add(new RawConnection(
                            replica, "POST /v1/sort HTTP/1.1", "Content-Length: 100000000", "Expect: 100-continue"));
                }
            }
            long memory = (sortie.replicas().size() == 1 ? 16L : 32L) << 20;
            await().until(() -> sortie.replicas().getFirst().cluster().findValues("memoryUsed").stream()
                    .allMatch(used -> used.asLong() > memory / 2));
            for (Service replica : sortie.replicas()) {
                try (RawConnection large = new RawConnection(replica, "GET " + job.path() + "/result HTTP/1.1")) {
                    replica.client()
                            .get(job.path() + "/result?key=" + line.strip())
                            .expectResult(line);
                    assertThat(large.hasAnswer())
                            .as("the whole result has begun")
                            .isFalse();
                }
            }
        } finally {
            for (RawConnection connection : stalled) {
                connection.close();
            }
        }
    }
}
