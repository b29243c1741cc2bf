package dev.sortie.cluster.chaos;

import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Inflicts one seeded fault after another, often before the cluster has recovered from the last. */
final class Nemesis {
    private enum Fault {
        PAUSE,
        KILL,
        ISOLATE,
        CUT_ONE_LINK
    }

    private final Fleet fleet;
    private final Network network;
    private final Random random;
    private final Map<String, Integer> counts = new TreeMap<>();

    Nemesis(Fleet fleet, Network network, Random random) {
        this.fleet = fleet;
        this.network = network;
        this.random = random;
    }

    /** Goes through all kinds of fault in a new order each time, and ends with none in force. */
    void run(Duration length, BooleanSupplier stop) throws IOException, InterruptedException {
        Instant end = Instant.now().plus(length);
        List<Fault> due = new ArrayList<>();
        while (Instant.now().isBefore(end) && !stop.getAsBoolean()) {
            if (due.isEmpty()) {
                due.addAll(List.of(Fault.values()));
                Collections.shuffle(due, random);
            }
            Thread.sleep(random.nextInt(1000, 6000));
            inflict(due.removeLast(), random.nextInt(fleet.all().size()));
            restartExited();
        }
    }

    /** As a supervisor would, for a replica that could no longer serve. */
    void restartExited() throws IOException {
        counts.merge("exited by itself", fleet.launchStopped(), Integer::sum);
    }

    private void inflict(Fault fault, int index) throws IOException, InterruptedException {
        Service victim = fleet.get(index);
        // Half of the faults outlast lost-after.
        long millis = random.nextLong(300, 2 * ChaosRun.LOST_AFTER.toMillis());
        System.out.printf("%s %s replica %d for %d ms%n", LocalTime.now(ZoneOffset.UTC), fault, index, millis);
        counts.merge(fault.name(), 1, Integer::sum);
        switch (fault) {
            case PAUSE -> victim.pause();
            case KILL -> victim.kill();
            case ISOLATE -> network.isolate(index);
            case CUT_ONE_LINK -> network.cut(index, (index + 1) % fleet.all().size());
        }
        Thread.sleep(millis);
        victim.resume();
        network.heal();
        if (fault == Fault.KILL) {
            victim.launch();
            victim.awaitLive();
        }
    }

    Map<String, Integer> counts() {
        return counts;
    }
}
