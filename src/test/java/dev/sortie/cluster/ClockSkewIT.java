package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs expire by the majority's time. libfaketime advances one replica's wall clock, but not its monotonic clock. */
@Tag("slow")
class ClockSkewIT extends SharedFleetTests {
    @Test
    void oneFastClockExpiresNothingAndIsReported() throws IOException {
        Optional<Path> library = findLibfaketime();
        assumeTrue(library.isPresent(), "libfaketime is not installed");
        Service fast = fleet.get(2);
        replica(0).put("/v1/jobs/before?ttl=5m", "b\na\n").expect(201);
        try {
            fast.withVariable("LD_PRELOAD", library.get().toString())
                    .withVariable("FAKETIME", "+10m")
                    .withVariable("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                    // With this workaround on, the JVM's timed waits return at once.
                    .withVariable("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                    .restart();
            fleet.revive();
            fast.client().put("/v1/jobs/after?ttl=5m", "d\nc\n").expect(201);
            fast.client().put("/v1/jobs/brief?ttl=5s", "f\ne\n").expect(201);

            await().atMost(Fleet.RECOVERY)
                    .failFast(() -> fleet.all().forEach(ClockSkewIT::assertNothingExpiredEarly))
                    .until(() -> replica(0).get("/v1/jobs/brief").status() == 404);
            fleet.all().forEach(ClockSkewIT::assertNothingExpiredEarly);
            assertThat(fleet.status(2).required("clockSkewSeconds").asInt()).isBetween(590, 610);
            assertThat(fleet.status(0).required("clockSkewSeconds").asInt()).isBetween(-10, 10);
        } finally {
            fast.withoutVariable("LD_PRELOAD").kill();
        }
    }

    private static void assertNothingExpiredEarly(Service replica) {
        replica.client().get("/v1/jobs/before/result").expectResult("a\nb\n");
        replica.client().get("/v1/jobs/after/result").expectResult("c\nd\n");
    }

    /** Debian keeps it in a directory that is named for the architecture. */
    private static Optional<Path> findLibfaketime() throws IOException {
        try (Stream<Path> directories = Files.list(Path.of("/usr/lib"))) {
            return directories
                    .map(directory -> directory.resolve("faketime/libfaketimeMT.so.1"))
                    .filter(Files::exists)
                    .findFirst();
        }
    }
}
