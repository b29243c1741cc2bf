package dev.sortie.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trouble in the background work must not keep a job, or the jobs after it, waiting for good. */
class UpkeepTest {
    @TempDir
    Path root;

    /** Lists the jobs by id, and runs a check on each change before it is made. */
    private record Checked(Catalogue catalogue, Check check) implements Catalogue {
        interface Check {
            void run(JobName name, Manifest after);
        }

        @Override
        public Manifest find(JobName name) {
            return catalogue.find(name);
        }

        @Override
        public Collection<Manifest> all() {
            return catalogue.all().stream()
                    .sorted(Comparator.comparing(
                            manifest -> manifest.job().name().id()))
                    .toList();
        }

        @Override
        public Manifest update(JobName name, Change change) {
            return catalogue.update(name, current -> {
                Manifest after = change.apply(current);
                check.run(name, after);
                return after;
            });
        }
    }

    @Test
    void keepsOnlyTheNewestFailures() throws IOException {
        try (Machine machine = new Machine(root)) {
            for (int index = 0; index < 1002; index++) {
                String id = "j" + index;
                assertThatThrownBy(() -> machine.submit(id, "x".repeat(5000))).isInstanceOf(ProblemException.class);
            }
            machine.jobs.start();
            Machine.waitUntil(() -> machine.find("j0") == null && machine.find("j1") == null);
            assertThat(machine.jobs.list("").count()).isEqualTo(1000);
        }
    }

    @Test
    void aJobThatCannotBeRemovedDoesNotKeepOthersFromExpiring() throws IOException {
        try (Machine machine = new Machine(root)) {
            machine.submit("a", "x\n");
            machine.submit("b", "x\n");
            try (Upkeep upkeep = upkeep(machine, Duration.ofDays(1), (name, _) -> {
                if (name.id().equals("a")) {
                    throw Category.INTERNAL.because("A fault made by the test.");
                }
            })) {
                upkeep.start();
                Machine.waitUntil(() -> machine.find("b") == null);
                assertThat(machine.find("a")).isNotNull();
            }
        }
    }

    @Test
    void mergesThatDieOfAnErrorStillEndTheSorting() throws IOException {
        try (Machine machine = new Machine(root)) {
            Contents threeRuns = leaveSorting(machine);
            try (Upkeep upkeep = upkeep(machine, Duration.ZERO, (_, after) -> {
                if (!threeRuns.runs().containsAll(after.contents().runs())) {
                    throw new OutOfMemoryError("A fault made by the test");
                }
            })) {
                upkeep.start();
                machine.read("job", "b\na\n".repeat(3));
                assertThat(machine.find("job").contents().runs()).hasSize(3);
            }
        }
    }

    @Test
    void aMergeWhoseCommitMayYetCountKeepsItsRuns() throws IOException {
        try (Machine machine = new Machine(root)) {
            Contents threeRuns = leaveSorting(machine);
            List<HeldRun> inDoubt = new CopyOnWriteArrayList<>();
            try (Upkeep upkeep = upkeep(machine, Duration.ZERO, (_, after) -> {
                if (!threeRuns.runs().containsAll(after.contents().runs())) {
                    inDoubt.addAll(after.contents().runs());
                    throw Category.UNAVAILABLE.because("A fault made by the test.");
                }
            })) {
                upkeep.start();
                machine.read("job", "b\na\n".repeat(3));
                assertThat(inDoubt)
                        .isNotEmpty()
                        .allMatch(held -> machine.engine
                                .storage()
                                .has(FileKind.RUN, held.run().id()));
            }
        }
    }

    /** Makes a job with one run more than the fan-in. */
    private static Contents leaveSorting(Machine machine) throws IOException {
        Contents gathered = Contents.NONE;
        for (String id : List.of("one", "two", "job")) {
            machine.submit(id, "b\na\n");
            gathered = gathered.plus(machine.find(id).contents());
        }
        Contents threeRuns = gathered;
        machine.catalogue.update(
                Machine.name("job"), job -> job.withContents(threeRuns).withState(JobState.SORTING));
        return threeRuns;
    }

    private static Upkeep upkeep(Machine machine, Duration later, Checked.Check check) {
        return new Upkeep(
                new LoneReplica(machine.engine, "lone"),
                new Checked(machine.catalogue, check),
                Clock.offset(Clock.systemUTC(), later));
    }
}
