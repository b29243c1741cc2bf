package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A machine that runs the real {@link Consensus}, one process after another. */
final class SimulatedReplica {
    /** So low that snapshots are taken, written and sent all the time. */
    private static final int SNAPSHOT_INTERVAL = 8;

    SimulatedDisk disk;

    /** Null while the machine is down. */
    Process process;

    private final SimulatedWorld world;
    private final int size;
    private String id;

    SimulatedReplica(SimulatedWorld world, int size) {
        this.world = world;
        this.size = size;
        wipe(true);
    }

    String id() {
        return id;
    }

    /** Loses the log, and with the whole disk the replica's id too. */
    void wipe(boolean wholeDisk) {
        crash();
        disk = new SimulatedDisk(world.random);
        id = wholeDisk ? world.newId().toString() : id;
    }

    void crash() {
        if (process != null) {
            process.onEnd.run();
            process = null;
            disk = disk.afterPowerLoss();
        }
    }

    void start() {
        if (process == null) {
            process = new Process();
            process.consensus.start();
        }
    }

    void receive(String replica, Envelope envelope) {
        if (process != null && replica.equals(id)) {
            process.consensus.receive(envelope);
        }
    }

    /** One process of the replica, from its start to its crash. */
    final class Process implements EventLoop, Network {
        final String name = world.newId().toString();
        final CatalogState state = new CatalogState();
        final Consensus consensus;
        Runnable onEnd = () -> {};
        boolean leaving;

        private final Queue<Runnable> heldUp = new ArrayDeque<>();
        private long pausedUntil;

        Process() {
            SimulatedDisk own = disk;
            ConsensusContext context = new ConsensusContext(
                    id, this, this, own, Path.of("/data"), own::isFailing, this::exit, world.random, SNAPSHOT_INTERVAL);
            try {
                consensus =
                        new Consensus(context, state, new Consensus.Settings(id, name, size, Duration.ofSeconds(5)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void exit(String reason, Throwable cause) {
            // MicroRaft would catch an exception that is thrown here.
            if (process == this) {
                world.after(0, () -> {
                    throw new AssertionError(reason, cause);
                });
            }
        }

        void pause(long millis) {
            pausedUntil = Math.max(pausedUntil, world.now() + millis);
            schedule(() -> {}, pausedUntil - world.now());
        }

        boolean isPaused() {
            return world.now() < pausedUntil;
        }

        @Override
        public void execute(Runnable task) {
            schedule(task, 0);
        }

        @Override
        public void schedule(Runnable task, long delayMillis) {
            world.after(delayMillis, () -> {
                heldUp.add(task);
                while (process == this && !isPaused() && !heldUp.isEmpty()) {
                    heldUp.poll().run();
                }
            });
        }

        @Override
        public long millis() {
            return world.now();
        }

        @Override
        public void runInBackground(Runnable task) {
            schedule(task, world.random.nextInt(1000));
        }

        @Override
        public void send(String replica, Envelope envelope) {
            if (process == this) {
                world.send(SimulatedReplica.this, replica, envelope);
            }
        }

        @Override
        public Set<String> present() {
            return world.replicas.stream()
                    .filter(other -> other != SimulatedReplica.this
                            && other.process != null
                            && !other.process.isPaused()
                            && world.canReach(SimulatedReplica.this, other))
                    .map(SimulatedReplica::id)
                    .collect(Collectors.toCollection(TreeSet::new));
        }

        @Override
        public Set<String> leaving() {
            Set<String> present = present();
            return world.replicas.stream()
                    .filter(each ->
                            each == SimulatedReplica.this ? leaving : present.contains(each.id) && each.process.leaving)
                    .map(SimulatedReplica::id)
                    .collect(Collectors.toSet());
        }
    }
}
