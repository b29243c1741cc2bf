package dev.sortie.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.cluster.consensus.SimulatedReplica.Process;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.Registration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One seeded history: replicas found a cluster, take calls under faults, are healed, and are held to the model. */
final class Simulation {
    private static final Logger LOG = LoggerFactory.getLogger(Simulation.class);
    private static final int[] SIZES = {1, 3, 3, 3, 3, 5, 7};
    private static final int STEPS = 150;

    final SimulatedWorld world;
    final SimulatedCallers callers;

    /** A planted fault: from some moment on, no disk syncs. */
    boolean disksLie;

    private final Random random;
    private final Map<String, Long> faults;

    /**
     * The last permanent loss of a voter. A second loss before its replacement could legitimately cost the majority.
     */
    private BooleanSupplier isMadeUpFor = () -> true;

    /** Counts its faults by kind in the map. */
    Simulation(long seed, Map<String, Long> faults) {
        this.world = new SimulatedWorld(seed);
        this.callers = new SimulatedCallers(world);
        this.random = world.random;
        this.faults = faults;
    }

    void run() {
        int size = SIZES[random.nextInt(SIZES.length)];
        Stream.generate(() -> new SimulatedReplica(world, size)).limit(size).forEach(world.replicas::add);
        world.unreliability = random.nextBoolean() ? 0.01 : 0.1;
        world.replicas.forEach(this::start);
        for (int step = 0; step < STEPS; step++) {
            world.runFor(random.nextInt(random.nextBoolean() ? 20 : 600));
            SimulatedReplica replica = anyReplica();
            if (random.nextInt(8) == 0) {
                strike(replica);
            } else if (replica.process != null
                    && replica.process.consensus.hasJoined()
                    && !replica.process.isPaused()) {
                callers.call(replica.process);
            }
            if (disksLie && step > STEPS / 3) {
                world.replicas.forEach(each -> each.disk.ignoreSyncs());
            }
        }
        settle();
        checkHistories();
        if (size > 1 && random.nextInt(4) == 0) {
            shrink();
            settle();
            checkHistories();
        }
    }

    /** Any number of replicas leave at once while calls go on, even the leader and all other voters. */
    private void shrink() {
        Collections.shuffle(world.replicas, random);
        List<SimulatedReplica> leaving =
                world.replicas.subList(1 + random.nextInt(world.replicas.size() - 1), world.replicas.size());
        leaving.forEach(replica -> replica.process.leaving = true);
        world.unreliability = 0.01;
        for (int step = 0; step < 200 && leaving.stream().anyMatch(replica -> replica.process != null); step++) {
            callers.call(world.replicas.getFirst().process);
            world.runFor(300);
            leaving.stream().filter(replica -> replica.process != null).forEach(this::goOnLeaving);
        }
        assertThat(leaving).as("those that have yet to leave").allMatch(replica -> replica.process == null);
        leaving.clear();
        faults.merge("scale-down", 1L, Long::sum);
    }

    private void goOnLeaving(SimulatedReplica replica) {
        Process process = replica.process;
        if (process.state.replica(replica.id()) == null) {
            replica.crash();
        } else if (process.consensus.voters().isEmpty()) {
            callers.doom(process.name);
            process.consensus.resign();
        }
    }

    private void checkHistories() {
        for (History history : callers.histories) {
            assertThat(history.isLinearizable())
                    .as("This is linearizable:%n%s", history)
                    .isTrue();
        }
    }

    private SimulatedReplica anyReplica() {
        return world.replicas.get(random.nextInt(world.replicas.size()));
    }

    private void start(SimulatedReplica replica) {
        replica.start();
        String name = replica.process.name;
        replica.process.onEnd = () -> callers.doom(name);
    }

    private void crash(SimulatedReplica replica) {
        replica.crash();
        world.after(random.nextInt(4000), () -> start(replica));
    }

    private void strike(SimulatedReplica replica) {
        Process process = replica.process;
        if (process == null) {
            return;
        }
        SimulatedDisk disk = replica.disk;
        String fault = switch (random.nextInt(10)) {
            case 0, 1 -> strike("pause", () -> process.pause(random.nextInt(6000)));
            case 2 -> strike("partition", () -> partition(replica));
            case 3 -> strike("crash", () -> crash(replica));
            case 4 -> strike("crash of all", () -> world.replicas.forEach(this::crash));
            case 5 ->
                strike(
                        "crash in mid-write",
                        () -> disk.failAfter(random.nextInt(12), () -> {
                            if (replica.process == process) {
                                crash(replica);
                            }
                        }));
            case 6 -> strike("full disk", () -> fillDisk(disk));
            case 7 -> mayLoseAVote() ? strike("forgotten while alive", () -> forget(replica)) : "none";
            default -> mayLoseAVote() ? strike("wiped disk", () -> wipe(replica)) : "none";
        };
        LOG.info("At {} ms on {}: {}", world.now(), replica.id(), fault);
        faults.merge(fault, 1L, Long::sum);
    }

    private static String strike(String name, Runnable fault) {
        fault.run();
        return name;
    }

    private void partition(SimulatedReplica replica) {
        int directions = 1 + random.nextInt(3);
        for (SimulatedReplica other : world.replicas) {
            if ((directions & 1) != 0 && random.nextInt(5) > 0) {
                world.cut(replica, other);
            }
            if ((directions & 2) != 0 && random.nextInt(5) > 0) {
                world.cut(other, replica);
            }
        }
        world.after(random.nextInt(6000), world::heal);
    }

    private void fillDisk(SimulatedDisk disk) {
        disk.failAfter(random.nextInt(12), () -> {});
        world.after(random.nextInt(4000), () -> disk.failAfter(Long.MAX_VALUE, () -> {}));
    }

    private boolean mayLoseAVote() {
        return world.replicas.size() > 1 && isMadeUpFor.getAsBoolean() && hasAllVoters();
    }

    /** Whether all replicas are up and in step, and as many of them vote as should. */
    private boolean hasAllVoters() {
        List<Process> processes =
                world.replicas.stream().map(each -> each.process).toList();
        if (processes.stream().anyMatch(each -> each == null || !each.consensus.hasJoined())
                || processes.stream()
                                .map(each -> each.state.appliedIndex())
                                .distinct()
                                .count()
                        > 1) {
            return false;
        }
        Set<String> voting = world.replicas.stream()
                .filter(each -> each.process.consensus.voters().contains(each.id()))
                .map(SimulatedReplica::id)
                .collect(Collectors.toSet());
        return voting.size() == Math.min(world.replicas.size(), VoterSelection.MAX_VOTERS)
                && processes.stream().allMatch(each -> voting.containsAll(each.consensus.voters()));
    }

    private void wipe(SimulatedReplica replica) {
        replica.wipe(random.nextBoolean());
        crash(replica);
        // An observer may take the place of a voter whose replica never comes back; else the operator removes that.
        world.after(random.nextInt(8000), this::forgetMissing);
    }

    private void forget(SimulatedReplica replica) {
        Process proposer = anyReplica().process;
        Registration registered = proposer.state.replica(replica.id());
        callers.doom(registered.process());
        CompletableFuture<Outcome> outcome = proposer.consensus.propose(new Command.Forget(registered.session()));
        replica.process.pause(random.nextInt(4000));
        isMadeUpFor = outcome::isDone;
    }

    private void forgetMissing() {
        Set<String> ids = world.replicas.stream().map(SimulatedReplica::id).collect(Collectors.toSet());
        Process process = anyReplica().process;
        if (process != null) {
            process.state.replicas().stream()
                    .filter(registered -> !ids.contains(registered.id()))
                    .forEach(gone -> process.consensus.propose(new Command.Forget(gone.session())));
        }
    }

    /** With no more faults, all replicas must come to agree, to vote as they should, and to answer. */
    private void settle() {
        world.unreliability = 0;
        world.replicas.forEach(replica -> replica.disk.failAfter(Long.MAX_VALUE, () -> {}));
        world.runFor(10_000);
        for (int second = 0; second < 60 && !(hasAllVoters() && isOpen()); second++) {
            anyReplica().process.consensus.propose(new Command.Open(List.of()));
            forgetMissing();
            world.runFor(1000);
        }
        assertThat(hasAllVoters()).as("the cluster has recovered").isTrue();
        List<CompletableFuture<?>> reads = world.replicas.stream()
                .<CompletableFuture<?>>map(replica -> callers.readAll(replica.process))
                .toList();
        world.runFor(5000);
        assertThat(reads).as("reads are answered").allMatch(read -> read.state() == Future.State.SUCCESS);
        assertThat(world.replicas.stream()
                        .map(replica -> replica.process.state.read(jobs -> Set.copyOf(jobs.all())))
                        .distinct())
                .as("the replicas' states")
                .hasSize(1);
    }

    private boolean isOpen() {
        return world.replicas.getFirst().process.state.isOpen();
    }
}
