package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Replicas are added, removed and replaced while the others run. Each test has a fleet of its own. */
@Tag("slow")
@Timeout(400)
class MembershipIT {
    private static final String INPUT = Lines.random(200_000);
    private static final String SORTED = Lines.sorted(INPUT);
    private static final String REPLICAS = "/v1/cluster/replicas/";

    @AutoClose
    private Fleet fleet;

    private Service first;

    @BeforeEach
    void start() throws IOException {
        fleet = Fleet.start(3);
        first = fleet.get(0);
    }

    @Test
    void anEmptyDiskMakesNoMajorityForTheReplicaThatItReplaces() throws IOException {
        Service wiped = fleet.get(1);
        Service behind = fleet.get(2);
        first.client().put("/v1/jobs/deleted", "b\na\n").expect(201);
        behind.client().get("/v1/jobs/deleted").expect(200);
        behind.kill();
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(
                        () -> first.client().put("/v1/jobs/missed", INPUT).expect(201));
        first.client().delete("/v1/jobs/deleted").expect(204);
        first.kill();
        wiped.wipe();

        List<Service> minority = List.of(wiped, behind);
        wiped.launch();
        behind.launch();
        minority.forEach(Service::awaitLive);
        await().during(Duration.ofSeconds(10))
                .atMost(Fleet.RECOVERY)
                .failFast(() -> minority.forEach(MembershipIT::assertRefusesJobCalls))
                .until(() -> minority.stream().noneMatch(Service::isReady));
        assertThat(behind.cluster().required("majority").asBoolean()).isFalse();

        fleet.revive();
        fleet.awaitTwoCopiesOfEach();
        for (Service replica : fleet.all()) {
            replica.client().get("/v1/jobs/missed/result").expectResult(SORTED);
            replica.client().get("/v1/jobs/deleted").expect(404);
        }
        awaitVoters(3);
    }

    private static void assertRefusesJobCalls(Service replica) {
        assertThat(List.of("/v1/jobs/missed", "/v1/jobs/deleted", "/v1/jobs").parallelStream()
                        .map(target -> replica.client().get(target).status()))
                .as("the statuses of a job, a deleted job and the list")
                .containsOnly(503);
    }

    private void awaitVoters(int count) {
        await().atMost(Fleet.RECOVERY).untilAsserted(() -> {
            JsonNode cluster = first.cluster();
            assertThat(cluster.findValues("voter")).hasSize(count).allMatch(JsonNode::asBoolean);
            assertThat(cluster.findValues("leader"))
                    .filteredOn(JsonNode::asBoolean)
                    .hasSize(1);
            assertThat(cluster.required("majority").asBoolean()).isTrue();
        });
    }

    @Test
    void replicasAreAddedAndRemovedWithoutARestart() throws IOException {
        String name = Fleet.freeAddress();
        try (Service fourth = fleet.prepare(name)) {
            fourth.restart();
            Fleet.awaitMembers(first, List.of(fleet.name(0), fleet.name(1), fleet.name(2), name));
            JsonNode job =
                    first.client().put("/v1/jobs/four", INPUT).expect(201).json();
            assertThat(job.get("replicas").findValuesAsString("name"))
                    .hasSize(4)
                    .contains(name);
            fourth.client().get("/v1/jobs/four/result").expectResult(SORTED);
            awaitVoters(4);

            // With as many left as the cluster was founded with, a replica that stays away is forgotten.
            fleet.get(1).kill();
            Fleet.awaitMembers(first, List.of(fleet.name(0), fleet.name(2), name));
            awaitRepair();

            // With fewer left, it is missing until it is removed.
            first.client().delete(REPLICAS + fleet.name(2)).expect(409);
            first.client().delete(REPLICAS + fleet.name(1)).expect(404);
            fleet.get(2).kill();
            awaitMissing(fleet.name(2));
            awaitRepair();
            assertThat(Fleet.missing(first)).containsExactly(fleet.name(2));
            first.client().delete(REPLICAS + fleet.name(2)).expect(204);
            Fleet.awaitMembers(first, List.of(fleet.name(0), name));
            awaitVoters(2);
            fourth.client().get("/v1/jobs/four/result").expectResult(SORTED);

            fourth.kill();
            awaitMissing(name);
            await().atMost(Fleet.RECOVERY)
                    .until(() -> !first.cluster().required("majority").asBoolean());
            first.client().delete(REPLICAS + name).expect(503);
            first.client().get("/v1/jobs").expect(503);
        }
    }

    private void awaitMissing(String name) {
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> assertThat(Fleet.missing(first)).containsExactly(name));
    }

    private void awaitRepair() {
        await().atMost(Fleet.RECOVERY).during(Duration.ofSeconds(2)).until(() -> Fleet.runsShortOfCopies(first) == 0);
    }
}
