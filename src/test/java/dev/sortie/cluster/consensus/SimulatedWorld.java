package dev.sortie.cluster.consensus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;

/** The time and the network of a simulation. All that happens is an event on one thread, and all chance comes from one seed. */
final class SimulatedWorld {
    final Random random;
    final List<SimulatedReplica> replicas = new ArrayList<>();

    /** The share of messages that are lost, and also of those that are repeated and of those that are very late. */
    double unreliability;

    private final boolean encodesMessages;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::number));
    private final Set<List<SimulatedReplica>> cutLinks = new HashSet<>();
    private long now = 1_000_000;
    private long scheduled;

    private record Event(long time, long number, Runnable action) {}

    SimulatedWorld(long seed) {
        // Neighbouring seeds would begin with nearly the same numbers.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        // This dominates the run time, so only some histories do it.
        this.encodesMessages = seed % 10 == 0;
    }

    long now() {
        return now;
    }

    void after(long millis, Runnable action) {
        events.add(new Event(now + millis, scheduled++, action));
    }

    void runFor(long millis) {
        long end = now + millis;
        while (!events.isEmpty() && events.peek().time() <= end) {
            Event event = events.poll();
            now = event.time();
            event.action().run();
        }
        now = end;
    }

    /** Cuts one direction only. */
    void cut(SimulatedReplica from, SimulatedReplica to) {
        cutLinks.add(List.of(from, to));
    }

    void heal() {
        cutLinks.clear();
    }

    boolean canReach(SimulatedReplica from, SimulatedReplica to) {
        return !cutLinks.contains(List.of(from, to));
    }

    void send(SimulatedReplica from, String replica, Envelope envelope) {
        Envelope sent = encodesMessages
                ? RaftJson.MAPPER.readValue(RaftJson.MAPPER.writeValueAsBytes(envelope), Envelope.class)
                : envelope;
        for (SimulatedReplica to : replicas) {
            if (to.id().equals(replica) && canReach(from, to) && !isUnlucky()) {
                do {
                    after(1 + random.nextInt(isUnlucky() ? 8000 : 10), () -> to.receive(replica, sent));
                } while (isUnlucky());
            }
        }
    }

    private boolean isUnlucky() {
        return random.nextDouble() < unreliability;
    }

    UUID newId() {
        return new UUID(random.nextLong(), random.nextLong());
    }
}
