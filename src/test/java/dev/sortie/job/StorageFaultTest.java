package dev.sortie.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.sortie.engine.SortStats;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Failing calls, lost power and damaged files, at every point of a job's life. */
@Timeout(60)
class StorageFaultTest {
    private static final Logger LOG = (Logger) LoggerFactory.getLogger("dev.sortie");

    @TempDir
    Path root;

    private interface Trial {
        /** Runs with a disk that is set to fail, and checks what follows. */
        void run(TestReplica machine) throws IOException;
    }

    @BeforeAll
    static void silenceThousandsOfStackTraces() {
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreLog() {
        LOG.setLevel(null);
    }

    /** Repeats the trial with the fault one call later each time, until the trial ends before the fault. */
    private void atEveryCall(long failures, boolean late, Trial trial) throws IOException {
        int call = 0;
        for (boolean struck = true; struck; call++) {
            try (TestReplica machine = new TestReplica(root)) {
                FaultyDisk disk = machine.disk;
                disk.fail(call, failures, late);
                trial.run(machine);
                struck = disk.hasStruck();
            } catch (AssertionError e) {
                throw new AssertionError("With the fault at call " + call, e);
            }
        }
        assertThat(call).isGreaterThan(15);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSpillingSortFailsCleanlyAtEveryCall(boolean asJob) throws IOException {
        String input = TestReplica.lines(55, 4000);
        atEveryCall(1, false, machine -> {
            try {
                spill(machine, input, asJob);
            } catch (ProblemException e) {
                if (machine.hasExited()) {
                    machine.restart();
                } else {
                    assertThat(e.kind()).isEqualTo(ErrorKind.INTERNAL);
                }
                machine.awaitTidy();
                machine.submit("next", "b\na\n");
                machine.read("next", "b\na\n");
            }
            machine.awaitTidy();
        });
    }

    private static void spill(TestReplica machine, String input, boolean asJob) throws IOException {
        if (asJob) {
            machine.submit("job", input);
        }
        SortStats stats = asJob ? machine.find("job").contents().stats() : machine.sort(input);
        assertThat(stats.mergePasses()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "1, true", "3, false", "3, true"})
    void aStepThatFailsAtAnyCallCanBeRepeated(int parts, boolean late) throws IOException {
        atEveryCall(1, late, machine -> {
            Caller caller = new Caller(machine, parts);
            if (!caller.proceed()) {
                caller.restartIfExited();
                machine.awaitTidy();
                assertThat(caller.proceed()).isTrue();
            }
            machine.awaitTidy();
            assertThat(machine.files()).isEmpty();
        });
    }

    /** The OS may persist unsynced file names by itself. Here it persists those with the given suffix. */
    @ParameterizedTest
    @CsvSource({"1, none", "1, run", "3, none", "3, run"})
    void promisesOutlastALossOfPowerAtAnyCall(int parts, String writtenBack) throws IOException {
        atEveryCall(Long.MAX_VALUE, false, machine -> {
            Caller caller = new Caller(machine, parts);
            caller.proceed();
            losePowerAndFinish(machine, caller, file -> file.toString().endsWith(writtenBack));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void promisesOutlastAKillAtAnyCallAndALossOfPowerAfterTheRestart(int parts) throws IOException {
        atEveryCall(Long.MAX_VALUE, false, machine -> {
            Caller caller = new Caller(machine, parts);
            caller.proceed();
            machine.restart();
            losePowerAndFinish(machine, caller, file -> file.toString().endsWith("run"));
        });
    }

    private static void losePowerAndFinish(TestReplica machine, Caller caller, Predicate<Path> writtenBack)
            throws IOException {
        machine.kill();
        machine.platter.losePower(writtenBack);
        machine.start();
        machine.awaitTidy();
        caller.recover();
        machine.jobs.start();
        assertThat(caller.proceed()).isTrue();
        machine.awaitTidy();
    }

    @Test
    void aFlippedBitOrACutAnywhereInARunIsNoticed() throws IOException {
        String input = TestReplica.lines(12, 100);
        try (TestReplica machine = new TestReplica(root)) {
            machine.submit("job", input);
            Path run = fileOf(machine, ".run");
            byte[] whole = Files.readAllBytes(run);
            for (int at = 0; at < whole.length; at++) {
                for (byte[] damaged : List.of(flipped(whole, at), Arrays.copyOf(whole, at))) {
                    Files.write(run, damaged);
                    assertThatThrownBy(() -> machine.read("job", input))
                            .as("at byte %d", at)
                            .isInstanceOf(ProblemException.class);
                }
            }
            Files.write(run, whole);
            machine.read("job", input);
            machine.awaitTidy();
        }
    }

    @Test
    void aDamagedCatalogStopsTheStartAndCostsNoRun() throws IOException {
        try (TestReplica machine = new TestReplica(root)) {
            machine.submit("job", "b\na\n");
            machine.kill();
            Path catalog = root.resolve("a/catalog");
            byte[] whole = Files.readAllBytes(catalog);
            Files.write(catalog, flipped(whole, new String(whole, ISO_8859_1).indexOf("accept")));
            assertThatThrownBy(machine::start).hasMessageContaining("damaged");
            machine.engine.storage().close();

            Files.write(catalog, whole);
            machine.start();
            machine.read("job", "b\na\n");
        }
    }

    private static Path fileOf(TestReplica machine, String ending) {
        return machine.files().stream()
                .filter(file -> file.toString().endsWith(ending))
                .findAny()
                .orElseThrow();
    }

    private static byte[] flipped(byte[] whole, int at) {
        byte[] damaged = whole.clone();
        damaged[at] ^= (byte) (1 << at % 8);
        return damaged;
    }
}
