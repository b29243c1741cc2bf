package dev.sortie.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Replicas that leave for good hand over first. The repair delay outlasts each test, so no repair can stand in for that. */
@Tag("slow")
@Timeout(600)
class ScalingIT {
    @TempDir
    Path lake;

    private Service configure(Service replica) {
        return replica.with("sortie.cluster.repair-delay", "1h")
                .with("sortie.stores.lake.url", lake.toUri())
                .with("sortie.task-size", "256KB");
    }

    @Test
    void threeReplicasBecomeFiveAndThreeUnderLoad() throws Exception {
        try (Fleet fleet = Fleet.start(3, (replica, _) -> configure(replica));
                Service fourth = configure(fleet.newcomer());
                Service fifth = configure(fleet.newcomer());
                RetryingLoad load = new RetryingLoad(
                        Stream.concat(fleet.all().stream(), Stream.of(fourth, fifth))
                                .toList(),
                        lake)) {
            load.awaitProgress();
            growAndShrink(fleet, List.of(fourth, fifth), load);
            // One comes back to its old disk, and the other to an empty one.
            fifth.wipe();
            growAndShrink(fleet, List.of(fourth, fifth), load);
            load.finish();
            assertThat(Fleet.runsShortOfCopies(fleet.get(0))).isZero();

            // Two of five voters would be no majority.
            fleet.get(2).kill();
            await().atMost(Fleet.RECOVERY)
                    .untilAsserted(() ->
                            fleet.get(0).client().put("/v1/jobs/last", "b\na\n").expect(201));
        }
    }

    private static void growAndShrink(Fleet fleet, List<Service> added, RetryingLoad load) throws IOException {
        Service first = fleet.get(0);
        for (Service replica : added) {
            replica.launch();
        }
        await().atMost(Fleet.RECOVERY.multipliedBy(2))
                .until(() -> added.stream().allMatch(Service::isReady));
        Fleet.awaitVoters(first, 5);
        load.awaitProgress();
        // A small input stays where it is sent, so this is the only copy.
        String only = "/v1/jobs/" + UUID.randomUUID();
        added.getFirst().client().put(only + "?copies=1", "b\na\n").expect(201);

        List<CompletableFuture<?>> exits = new ArrayList<>();
        for (Service replica : added) {
            assertThat(replica.runs()).isNotEmpty();
            exits.add(Fleet.stop(replica, true));
        }
        exits.forEach(CompletableFuture::join);
        first.client().get(only + "/result").expectResult("a\nb\n");
        Fleet.awaitMembers(first, fleet.names());
        Fleet.awaitVoters(first, 3);
        for (Service replica : added) {
            assertThat(replica.log()).contains("has left the cluster").doesNotContain("hand-over is incomplete");
        }
        load.awaitProgress();
    }

    @Test
    void aRestartHandsNothingOverAndAHandOverThatCannotFinishLosesNothing() throws IOException {
        try (Fleet fleet = Fleet.start(
                3,
                (replica, index) -> configure(replica)
                        .with("sortie.cluster.hand-over-time", "5s")
                        .with("sortie.disk-quota", index == 2 ? "100MB" : "3MB"))) {
            Service first = fleet.get(0);
            Service last = fleet.get(2);
            // One replica sorts a shuffle, and the others have no room for this one.
            last.client()
                    .put("/v1/jobs/large?copies=1&shuffle=1", Lines.random(40_000))
                    .expect(201);
            last.client().put("/v1/jobs/small?copies=1", "b\na\n").expect(201);
            last.client().put("/v1/jobs/everywhere?copies=3", "d\nc\n").expect(201);
            String large =
                    first.client().get("/v1/jobs/large/result").expect(200).text();
            Map<Path, Long> copies = fleet.copies();

            Fleet.stop(last, false).join();
            awaitMissing(first, fleet.name(2));
            first.client().get("/v1/jobs/small/result").expect(503);
            fleet.revive();
            assertThat(fleet.copies()).isEqualTo(copies);
            assertThat(last.log()).doesNotContain("leaving the cluster", "removed from the voters");

            CompletableFuture<?> exit = Fleet.stop(last, true);
            await().atMost(Fleet.RECOVERY)
                    .until(() -> fleet.status(2).get("leaving").asBoolean());
            exit.join();
            assertThat(last.log()).containsPattern("ERROR.*The hand-over is incomplete, with \\d+ runs left");
            awaitMissing(first, fleet.name(2));
            assertThat(Fleet.runsShortOfCopies(first)).isGreaterThanOrEqualTo(2);
            first.client().get("/v1/jobs/small/result").expectResult("a\nb\n");
            first.client().get("/v1/jobs/everywhere/result").expectResult("c\nd\n");
            first.client().get("/v1/jobs/large/result").expect(503);

            fleet.revive();
            Fleet.awaitVoters(first, 3);
            first.client().get("/v1/jobs/large/result").expectResult(large);
            assertThat(Fleet.runsShortOfCopies(first)).isZero();
            assertThat(fleet.copies()).isEqualTo(copies);
            assertThat(last.data().resolve("leave")).doesNotExist();
        }
    }

    private static void awaitMissing(Service replica, String name) {
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> assertThat(Fleet.missing(replica)).containsExactly(name));
    }
}
