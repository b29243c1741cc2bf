package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job outlasts every change of its cluster's shape, from one replica to three and back. */
@Tag("slow")
@Timeout(400)
class RecoveryIT {
    private static final String INPUT = Lines.random(1000);
    private static final Pattern CLUSTER_ID = Pattern.compile("sortie\\.cluster\\.recover=([0-9a-f-]{36})");

    @Test
    void fromALoneReplicaToAClusterAndBack(@TempDir Path nowhere) throws IOException, InterruptedException {
        try (Service lone = Service.prepare()) {
            lone.restart();
            lone.client().put("/v1/jobs/early", INPUT).expect(201);
            lone.kill();
            try (Fleet fleet =
                    Fleet.start(3, (replica, index) -> replica.withDataOf(index == 0 ? lone.data() : nowhere))) {
                awaitThreeVoters(fleet);
                assertServes(fleet.get(2), "early");
                fleet.get(1).client().put("/v1/jobs/late?copies=3", INPUT).expect(201);

                // A replica that has lost only its catalog keeps its runs, and earns its vote anew.
                List<Path> runs = fleet.get(0).runs();
                fleet.get(0).kill();
                Files.delete(fleet.get(0).data().resolve("catalog"));
                fleet.revive();
                awaitThreeVoters(fleet);
                assertThat(fleet.get(0).runs()).isEqualTo(runs);
                assertServes(fleet.get(1), "early");

                fleet.all().forEach(Service::kill);
                lone.wipe();
                lone.withDataOf(fleet.get(0).data());
            }
            assertThat(lone.launch().waitFor())
                    .as("the exit status without the majority")
                    .isEqualTo(1);
            Matcher advice = CLUSTER_ID.matcher(lone.log());
            assertThat(advice.find()).as(lone.log()).isTrue();

            lone.with("sortie.cluster.recover", advice.group(1)).restart();
            lone.client().put("/v1/jobs/after?copies=1", INPUT).expect(201);
            lone.restart();
            Stream.of("early", "late", "after").forEach(job -> assertServes(lone, job));
        }
    }

    @Test
    void directoriesThatBelongElsewhereAreNeitherMergedNorEmptied() throws IOException, InterruptedException {
        try (Fleet fleet = Fleet.start(3);
                Service lone = Service.prepare();
                Service foreign = fleet.newcomer();
                Service outdated = fleet.newcomer()) {
            lone.restart();
            lone.client().put("/v1/jobs/own", INPUT).expect(201);
            lone.kill();
            foreign.withDataOf(lone.data()).launch();
            await().atMost(Fleet.RECOVERY)
                    .until(() -> foreign.log().contains("ignore each other") && !foreign.isReady());
            foreign.awaitLive();
            foreign.client().put("/v1/jobs/stray", Lines.random(50_000)).expect(503);
            assertThat(fleet.copies()).isEmpty();
            fleet.get(0).client().put("/v1/jobs/theirs", Lines.random(50_000)).expect(201);
            assertThat(Fleet.present(fleet.get(0))).containsExactlyInAnyOrderElementsOf(fleet.names());
            assertThat(foreign.runs()).hasSize(1);
            assertServes(foreign, "own");
            foreign.kill();

            outdated.withDataOf(Path.of("src/test/resources/stored/format-1-lone"));
            assertThat(outdated.launch().waitFor()).isEqualTo(1);
            assertThat(outdated.log()).contains("delete the file catalog, and start this replica alone");
            Files.delete(outdated.data().resolve("catalog"));
            lone.wipe();
            lone.withDataOf(outdated.data()).restart();
            lone.client()
                    .get("/v1/jobs/missed/result")
                    .expectResult(
                            Lines.sorted(Files.readString(Path.of("src/test/resources/stored/inputs/first.txt"))));
        }
    }

    private static void awaitThreeVoters(Fleet fleet) {
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> assertThat(fleet.get(0).cluster().findValuesAsString("voter"))
                        .containsExactly("true", "true", "true"));
    }

    private static void assertServes(Service replica, String job) {
        replica.client().get("/v1/jobs/" + job + "/result").expectResult(Lines.sorted(INPUT));
    }
}
