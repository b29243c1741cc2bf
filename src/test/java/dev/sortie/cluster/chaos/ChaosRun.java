package dev.sortie.cluster.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** The program that {@link ChaosIT} runs in a {@link Network#SANDBOX}. Its arguments are the seconds and the seed. */
final class ChaosRun {
    static final Duration LOST_AFTER = Duration.ofSeconds(5);

    private static final int REPLICAS = 3;
    private static final int CALLERS = 6;

    private final Network network;
    private final Fleet fleet;
    private final Random random;
    private final Nemesis nemesis;
    private final Workload workload = new Workload();

    private ChaosRun(long seed) throws IOException {
        network = new Network(REPLICAS);
        fleet = new Fleet(
                IntStream.range(0, REPLICAS)
                        .mapToObj(index -> network.host(index) + ":5701")
                        .toList(),
                (replica, index) ->
                        network.attach(replica.with("sortie.cluster.lost-after", LOST_AFTER.toSeconds() + "s"), index));
        random = new Random(seed);
        nemesis = new Nemesis(fleet, network, new Random(random.nextLong()));
    }

    public static void main(String[] arguments) throws Exception {
        ChaosRun run = new ChaosRun(Long.parseLong(arguments[1]));
        run.fleet
                .all()
                .forEach(replica -> System.out.println(
                        "A replica works in " + replica.data().getParent()));
        try {
            run.cutOffOneReplica();
            run.workUnderFaults(Duration.ofSeconds(Long.parseLong(arguments[0])));
            run.checkWhatIsLeft();
        } finally {
            System.out.println("Operations: " + run.workload.counts());
            System.out.println("Faults: " + run.nemesis.counts());
        }
    }

    /** Random faults check only safety. This checks availability: which replicas keep serving, and which refuse. */
    private void cutOffOneReplica() throws IOException {
        String input = Lines.random(30_000);
        Service alone = fleet.get(0);
        Client majority = fleet.get(1).client();
        alone.client().put("/v1/jobs/before", input).expect(201);
        alone.client().put("/v1/jobs/deleted", input).expect(201);

        network.isolate(0);
        alone.client().put("/v1/jobs/refused", "b\na\n").expect(503);
        await().atMost(Fleet.RECOVERY).until(() -> !alone.isReady());
        await().atMost(Fleet.RECOVERY)
                .untilAsserted(() -> majority.put("/v1/jobs/during", input).expect(201));
        majority.delete("/v1/jobs/deleted").expect(204);
        majority.get("/v1/jobs/before/result").expectResult(Lines.sorted(input));
        alone.client().get("/v1/jobs/deleted").expect(503);

        network.heal();
        awaitWhole();
        for (Service replica : fleet.all()) {
            replica.client().get("/v1/jobs/before/result").expectResult(Lines.sorted(input));
            replica.client().get("/v1/jobs/during/result").expectResult(Lines.sorted(input));
            replica.client().get("/v1/jobs/deleted").expect(404);
        }
    }

    private void workUnderFaults(Duration length) throws Exception {
        AtomicBoolean working = new AtomicBoolean(true);
        List<Future<?>> callers = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int caller = 0; caller < CALLERS; caller++) {
                Random own = new Random(random.nextLong());
                // With a replica of its own, a caller is not held up whenever another replica is.
                Service usual = fleet.get(caller % REPLICAS);
                callers.add(threads.submit(() -> {
                    while (working.get()) {
                        workload.step(usual.client(), own);
                    }
                }));
            }
            try {
                nemesis.run(length, () -> callers.stream().anyMatch(Future::isDone));
            } finally {
                working.set(false);
            }
        }
        for (Future<?> caller : callers) {
            caller.get();
        }
        assertThat(workload.counts()).containsKeys("upload 201", "part 200", "download 200", "delete 204");
    }

    private void checkWhatIsLeft() throws IOException {
        awaitWhole();
        for (Service replica : fleet.all()) {
            await().atMost(Fleet.RECOVERY).until(() -> workload.finishAndRead(replica.client()));
        }
        fleet.awaitTwoCopiesOfEach();
        fleet.clear();
        for (Service replica : fleet.all()) {
            replica.awaitEmpty();
            assertThat(replica.log()).doesNotContain(Lines.SECRET);
        }
    }

    /** A replica may give up and exit while it rejoins. */
    private void awaitWhole() throws IOException {
        await().atMost(Fleet.RECOVERY).pollInSameThread().until(() -> {
            nemesis.restartExited();
            return fleet.all().stream()
                    .allMatch(replica ->
                            replica.isReady() && Fleet.present(replica).size() == REPLICAS);
        });
        fleet.revive();
    }
}
