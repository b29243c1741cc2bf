package dev.sortie.io.volume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.io.Disk;
import dev.sortie.io.LocalDisk;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.StagedFile;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.WatchedStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Publishing and cleaning up, with a crash, a failure or a second attempt between any two steps on the disk. */
class VolumeDestinationTest {
    private static final byte[] MANIFEST = "{}".getBytes(UTF_8);

    @TempDir
    Path temporary;

    private Path root;
    private VolumeStore store;
    private String target;
    private UUID job;
    private List<StagedFile> files;

    enum Output {
        FILE,
        NEW_DIRECTORY,
        EXISTING_DIRECTORY
    }

    private static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Writes the drafts of a job in a new store. Each file holds its own name. */
    private void stage(Output output) throws IOException {
        root = Files.createTempDirectory(temporary, "store");
        store = new VolumeStore(root, path -> "lake/" + path, new Metrics());
        target = output == Output.FILE ? "a/out" : "a/out/";
        job = UUID.randomUUID();
        Files.createDirectories(root.resolve(output == Output.EXISTING_DIRECTORY ? target : ""));
        Destination destination = healthy();
        destination.prepare();
        files = new ArrayList<>();
        for (String name :
                output == Output.FILE ? List.of("") : List.of("k=1/part-0", "k=1/part-1", "k=2/part-2", "part-3")) {
            Draft draft = destination.create(name);
            try (DraftWriter writer = destination.write(draft, 0, Destination.MIN_PART_SIZE, ByteBuffer.allocate(0))) {
                writer.write(UTF_8.encode(target + name));
                files.add(new StagedFile(draft, (target + name).length(), writer.finish()));
            }
        }
    }

    private Destination healthy() {
        return interruptedAt(-1, () -> {});
    }

    /** Does {@code event} at one step. */
    private Destination interruptedAt(int step, IORunnable event) {
        AtomicInteger steps = new AtomicInteger();

        Disk disk = WatchedStore.watch(Disk.class, new LocalDisk(), (name, _) -> {
            if (name.startsWith("before") && steps.getAndIncrement() == step) {
                event.run();
            }
        });
        return new VolumeDestination(store, target, job, disk);
    }

    private void commit(Destination destination) {
        destination.publish(files, target.endsWith("/") ? MANIFEST : null);
        destination.cleanUp();
    }

    private void assertPublished() throws IOException {
        List<String> names = new ArrayList<>(
                files.stream().map(file -> target + file.draft().name()).toList());
        names.forEach(name -> assertThat(root.resolve(name)).hasContent(name));
        if (target.endsWith("/")) {
            assertThat(root.resolve(target + Destination.MANIFEST)).hasBinaryContent(MANIFEST);
            names.add(target + Destination.MANIFEST);
        }
        assertThat(visible()).containsExactlyInAnyOrderElementsOf(names);
    }

    private List<String> visible() throws IOException {
        return ExpectedOutput.filesIn(root).stream()
                .filter(name -> !name.contains(".sortie"))
                .toList();
    }

    private void assertNothingHidden() throws IOException {
        assertThat(ExpectedOutput.everythingIn(root)).noneMatch(name -> name.contains(".sortie"));
    }

    /** Stages the files anew for each step that {@code scenario} has, and does {@code event} at that step. */
    private void atEachStep(Output output, IORunnable event, IOConsumer<Destination> scenario) throws IOException {
        AtomicBoolean reached = new AtomicBoolean(true);
        int step = 0;
        while (reached.getAndSet(false)) {
            stage(output);
            scenario.accept(interruptedAt(step++, () -> {
                reached.set(true);
                event.run();
            }));
        }
        assertThat(step).as("the number of steps").isGreaterThan(3);
    }

    private static void crash() {
        throw new Crash();
    }

    private static void untilCrash(Runnable work) {
        try {
            work.run();
        } catch (Crash expected) {
            // The next attempt takes over.
        }
    }

    @ParameterizedTest
    @EnumSource
    void publishesAgainAfterACrash(Output output) throws IOException {
        atEachStep(output, VolumeDestinationTest::crash, destination -> {
            untilCrash(() -> commit(destination));
            // Only an existing directory is filled bit by bit, and its manifest comes last.
            if (output == Output.EXISTING_DIRECTORY
                    ? visible().contains(target + Destination.MANIFEST)
                    : !visible().isEmpty()) {
                assertPublished();
            }
            commit(healthy());
            assertPublished();
            assertNothingHidden();
        });
    }

    /** The other attempt may be the one that was given up, so neither may fail. */
    @ParameterizedTest
    @EnumSource
    void isNotDisturbedByAnotherAttempt(Output output) throws IOException {
        for (int otherSteps : List.of(1, 3, 10, 12, Integer.MAX_VALUE)) {
            IORunnable other = () -> untilCrash(() -> commit(interruptedAt(otherSteps, VolumeDestinationTest::crash)));
            atEachStep(output, other, destination -> {
                commit(destination);
                assertPublished();
                assertNothingHidden();
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFailureLeavesNothingUnlessTheJobGoesOn(Output output) throws IOException {
        IORunnable failure = () -> {
            throw new IOException("Input/output error");
        };
        atEachStep(output, failure, destination -> {
            ProblemException error = catchThrowableOfType(
                    ProblemException.class, () -> destination.publish(files, output == Output.FILE ? null : MANIFEST));
            if (error == null || error.problem().code() == ErrorCode.STORE_UNAVAILABLE) {
                commit(healthy());
                assertPublished();
            } else {
                healthy().retract(files);
                healthy().cleanUp();
                assertThat(ExpectedOutput.everythingIn(root)).isSubsetOf("a", "a/out");
                assertThat(visible()).isEmpty();
            }
        });
    }

    @Test
    void aCleanupThatIsRepeatedSparesFilesOfTheSameNamesAndSizes() throws IOException {
        atEachStep(Output.EXISTING_DIRECTORY, VolumeDestinationTest::crash, destination -> {
            List<String> theirs =
                    files.stream().map(file -> target + file.draft().name()).toList();
            for (String name : theirs) {
                Files.createDirectories(root.resolve(name).getParent());
                Files.writeString(root.resolve(name), name);
            }
            assertThatThrownBy(() -> commit(healthy())).hasMessage("OUTPUT_EXISTS");
            for (Destination attempt : List.of(destination, healthy())) {
                untilCrash(() -> {
                    attempt.retract(files);
                    attempt.cleanUp();
                });
            }
            assertThat(visible()).isEqualTo(theirs);
            assertNothingHidden();
        });
    }

    @ParameterizedTest
    @EnumSource
    void refusesADraftThatWasCutShort(Output output) throws IOException {
        stage(output);
        Files.writeString(root.resolve(ExpectedOutput.filesIn(root).getFirst()), "x");
        assertThatThrownBy(() -> commit(healthy())).hasMessage("STORE_REFUSED");
        assertThat(visible()).isEmpty();
    }
}
