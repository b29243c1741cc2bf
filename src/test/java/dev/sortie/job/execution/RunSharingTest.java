package dev.sortie.job.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.testing.Column;
import dev.sortie.testing.Operation;
import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Rows;
import dev.sortie.testing.Rows.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a job that shares runs when their source goes, at any step. */
class RunSharingTest {
    private static final Operation SORT =
            Operation.sort(new Rows(false, 5, 0, false), new Key(Column.NUMBER, false, false));

    private final Random random = new Random(1);
    private final List<List<Row>> files = SORT.files(random, 30, 40);

    @TempDir
    Path root;

    private SimulatedCluster start() throws IOException {
        SimulatedCluster cluster = new SimulatedCluster(root, 2, 1 << 20);
        Files.writeString(cluster.lake.resolve("new"), SORT.rows().text(files.getFirst()));
        Files.writeString(cluster.lake.resolve("old"), SORT.rows().text(files.getLast()));
        return cluster;
    }

    /** Sorts the old file, submits a job that adds the new one to it, and returns the source. */
    private Job submitBoth(SimulatedCluster cluster, String more) throws IOException {
        cluster.submit(SORT.query() + "&input=lake/old");
        cluster.finish(random);
        Job source = cluster.keep();
        cluster.submit(
                SORT.query() + "&input=lake/new&input=job:" + source.name().id() + more);
        return source;
    }

    @Test
    void theRunsOutliveTheSourceAndASnapshot() throws IOException {
        try (SimulatedCluster cluster = start()) {
            Job source = submitBoth(cluster, "");
            Manifest manifest = cluster.finish(random);
            assertThat(listedRuns(cluster)).isEqualTo(2);
            cluster.restoreSnapshot();
            Command expiry =
                    new Command.Expire(source.uuid(), source.expiresAt().plusSeconds(1));
            assertThat(cluster.apply(expiry).changed()).isTrue();
            assertThat(listedRuns(cluster)).isEqualTo(2);
            cluster.restoreSnapshot();

            assertThat(cluster.result(manifest.job())).isEqualTo(SORT.text(files));
            cluster.apply(new Command.Delete(manifest.job().uuid()));
            assertThat(listedRuns(cluster)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&output=lake/out/sorted"})
    void aJobWhoseSourceIsDeletedFailsCleanlyOrIsWhole(String output) throws IOException {
        Set<JobState> outcomes = new HashSet<>();
        try (SimulatedCluster cluster = start()) {
            AtomicInteger left = new AtomicInteger();
            for (int steps = 1; left.get() <= 0; steps++) {
                cluster.onStep = _ -> {};
                Job source = submitBoth(cluster, output);
                left.set(steps);
                cluster.onStep = _ -> {
                    if (left.decrementAndGet() == 0) {
                        cluster.apply(new Command.Delete(source.uuid()));
                    }
                };
                Manifest manifest = cluster.finish(random);
                outcomes.add(manifest.state());
                Path out = cluster.lake.resolve("out");
                if (manifest.state() == JobState.SUCCEEDED) {
                    assertThat(
                                    output.isEmpty()
                                            ? cluster.result(manifest.job())
                                            : Files.readString(out.resolve("sorted")))
                            .isEqualTo(SORT.text(files));
                } else {
                    assertThat(manifest.problem().file())
                            .isEqualTo("job:" + source.name().id());
                    assertThat(listedRuns(cluster)).isZero();
                    assertThat(out).isEmptyDirectory();
                }
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder(JobState.SUCCEEDED, JobState.FAILED);
    }

    @Test
    void aRunThatOutlivesItsSourceIsNeverTemporary() throws IOException {
        try (SimulatedCluster cluster = start()) {
            Job source = submitBoth(cluster, "&output=lake/out/sorted");
            List<Long> kept = new ArrayList<>();
            cluster.onStep = _ -> {
                // The second run is that of the new file, which is sorted only once the first is shared.
                if (listedRuns(cluster) == 2) {
                    cluster.apply(new Command.Delete(source.uuid()));
                    kept.add(cluster.state.read(table -> table.runs(_ -> true)
                            .filter(run -> !table.isTemporary(run))
                            .count()));
                }
            };
            assertThat(cluster.finish(random).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(kept).isNotEmpty().containsOnly(1L);
        }
    }

    private static long listedRuns(SimulatedCluster cluster) {
        return cluster.state.read(table -> table.countRuns(_ -> true));
    }
}
