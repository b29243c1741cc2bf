package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a job costs does not grow with the jobs and parts before it. This counts bytes and files; the benchmark has the times. */
@Timeout(180)
@Tag("slow")
class CatalogGrowthIT {
    private static final int PARTS = 300;
    private static final int SAMPLE = 20;

    @Test
    void aLatePartWritesAboutAsMuchAsAnEarlyOne() throws IOException {
        try (Service service = Service.prepare()) {
            service.restart();
            service.client().put("/v1/jobs/many?parts=" + (PARTS + 1), "").expect(201);
            long early = bytesWrittenFor(service, 1, SAMPLE);
            bytesWrittenFor(service, SAMPLE + 1, PARTS - SAMPLE);
            long late = bytesWrittenFor(service, PARTS - SAMPLE + 1, PARTS);
            // The answer lists the accepted parts, and the log may extend its reserve meanwhile.
            assertThat(late).isLessThan(3 * early + (256 << 10));
        }
    }

    private static long bytesWrittenFor(Service service, int first, int last) throws IOException {
        long before = bytesWritten(service);
        IntStream.rangeClosed(first, last)
                .forEach(part -> service.client()
                        .put("/v1/jobs/many/parts/" + part, "b\na\n")
                        .expect(200));
        return bytesWritten(service) - before;
    }

    private static long bytesWritten(Service service) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + service.pid() + "/io")).stream()
                .filter(line -> line.startsWith("wchar: "))
                .mapToLong(line -> Long.parseLong(line.substring("wchar: ".length())))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aDeletedJobLeavesNoFileOnAnyReplica() throws IOException {
        Fleet fleet = SharedFleet.get();
        fleet.get(0).client().put("/v1/jobs/brief", "b\na\n").expect(201);
        fleet.get(1).client().delete("/v1/jobs/brief").expect(204);
        for (Service replica : fleet.all()) {
            await().untilAsserted(() -> assertThat(replica.files()).isEmpty());
        }
    }
}
