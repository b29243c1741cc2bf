package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only a whole, checked copy of a run counts, and any other is replaced. */
@Tag("slow")
class RepairIT extends SharedFleetTests {
    /** Large enough that copying a run takes measurable time. */
    private static final String INPUT = Lines.random(400_000);

    private static final String SORTED = Lines.sorted(INPUT);

    /** A run that replica 0 shares with {@code holder}, and that {@code spare} is to copy if replica 0 is lost. */
    private record SharedRun(Path name, Service holder, Service spare) {
        Path at(Service replica) {
            return replica.data().resolve(name);
        }
    }

    @BeforeEach
    void storeAJob() {
        replica(0).put("/v1/jobs/stored", INPUT).expect(201);
        // Once a result can be read, no merge replaces the job's runs any more.
        assertResultOn(fleet.get(0));
        fleet.awaitTwoCopiesOfEach();
    }

    private static void assertResultOn(Service replica) {
        replica.client().get("/v1/jobs/stored/result").expectResult(SORTED);
    }

    private SharedRun sharedRun() throws IOException {
        Path name = fleet.get(0).runs().getFirst().getFileName();
        int holder = Files.exists(fleet.get(1).data().resolve(name)) ? 1 : 2;
        return new SharedRun(name, fleet.get(holder), fleet.get(3 - holder));
    }

    private static void damage(Path run) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(run.toFile(), "rw")) {
            file.seek(file.length() / 2);
            file.write(new byte[64]);
        }
    }

    @Test
    void aReadPassesADamagedCopyAndHasItReplaced() throws IOException {
        List<Path> damaged = fleet.get(1).runs();
        for (Path run : damaged) {
            damage(run);
        }
        fleet.all().forEach(RepairIT::assertResultOn);

        // A read looks at one copy of each run, so it need not find them all.
        await().ignoreExceptions().atMost(Fleet.RECOVERY).untilAsserted(() -> {
            assertThat(fleet.unsoundRuns()).as("runs with a damaged copy").hasSizeLessThan(damaged.size());
            assertThat(Fleet.runsShortOfCopies(fleet.get(0))).isZero();
        });
    }

    @Test
    void aDamagedCopyOnAFullReplicaMovesToAnother() throws IOException {
        SharedRun run = sharedRun();
        fleet.get(0).kill();
        Files.write(run.at(fleet.get(0)), new byte[64]);
        try {
            fleet.get(0).with("sortie.disk-quota", "1KB");
            fleet.revive();
            fleet.awaitTwoCopiesOfEach();
            assertThat(run.at(run.spare())).exists();
        } finally {
            fleet.get(0).with("sortie.disk-quota", "10GB").kill();
        }
    }

    @Test
    void copiesThatARestartFindsCutShortAreReplaced() throws IOException {
        fleet.get(1).kill();
        for (Path run : fleet.get(1).runs()) {
            try (RandomAccessFile file = new RandomAccessFile(run.toFile(), "rw")) {
                file.setLength(file.length() / 2);
            }
        }
        fleet.revive();
        fleet.awaitTwoCopiesOfEach();
        fleet.get(0).kill();
        await().atMost(Fleet.RECOVERY).untilAsserted(() -> assertResultOn(fleet.get(1)));
    }

    @Test
    void aCopyThatACrashCutShortDoesNotCount() throws Exception {
        SharedRun run = sharedRun();
        List<Path> before = run.spare().files();
        fleet.get(0).kill();
        Path copy = awaitCopying(run.spare(), before);
        run.spare().kill();
        Path original = run.holder().data().resolve(copy.getFileName());
        assumeTrue(
                Files.exists(copy)
                        && copy.toFile().length() != original.toFile().length(),
                "The copy was finished before the kill");

        run.spare().restart();
        await().atMost(Fleet.RECOVERY).until(() -> Fleet.runsShortOfCopies(run.holder()) == 0);
        assertThat(fleet.unsoundRuns()).as("runs without two equal copies").isEmpty();
        assertResultOn(run.spare());
    }

    /** Polls almost continuously, since a copy takes only tens of milliseconds. */
    private static Path awaitCopying(Service replica, List<Path> before) throws IOException, InterruptedException {
        for (Instant end = Instant.now().plus(Fleet.RECOVERY); Instant.now().isBefore(end); Thread.sleep(1)) {
            for (Path file : replica.files()) {
                if (!before.contains(file) && file.toFile().length() > 32 << 10) {
                    return file;
                }
            }
        }
        throw new AssertionError("No run was copied");
    }

    @Test
    void aDamagedCopyIsNotCopiedOn() throws IOException {
        SharedRun run = sharedRun();
        damage(run.at(run.holder()));
        fleet.get(0).kill();

        await().ignoreExceptions()
                .atMost(Fleet.RECOVERY)
                .during(Duration.ofSeconds(4))
                .untilAsserted(() -> assertThat(fleet.unsoundRuns()).isSubsetOf(run.name()));
        assertThat(run.at(run.spare())).as("a copy of the damaged copy").doesNotExist();
        assertThat(Fleet.runsShortOfCopies(run.spare())).isPositive();

        fleet.revive();
        fleet.awaitTwoCopiesOfEach();
        assertResultOn(run.holder());
    }
}
