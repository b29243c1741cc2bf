package dev.sortie.cluster.exchange;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.job.model.StoredRun;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For each run of a job, the copy that is read. */
record Placement(List<Run> localRuns, Map<Run, PeerHealth> remote) {
    /** A candidate copy ({@code holder} is null for the local one), with its drawbacks from worst to mildest. */
    private record Copy(@Nullable PeerHealth holder, int damage, boolean unsteady, boolean passedOver) {
        static final Comparator<Copy> BEST_FIRST = Comparator.comparingInt(Copy::damage)
                .thenComparing(Copy::unsteady)
                .thenComparing(Copy::passedOver);
    }

    /** Each run on the replica that sorted it, which spreads the work evenly, unless another copy is in a better state. */
    static Placement whereSorted(PeerMonitor peers, List<StoredRun> runs) {
        return choose(peers, runs, false, null);
    }

    /**
     * For a download. This replica's copies are preferred, which spares them a hop, unless they are too many for one merge.
     *
     * @param failed the placement that has just failed, if any
     */
    static Placement forReading(
            PeerMonitor peers, List<StoredRun> runs, EngineSettings settings, @Nullable Placement failed) {
        Placement near = choose(peers, runs, true, failed);
        return settings.canMerge(near.localRuns) ? near : choose(peers, runs, false, failed);
    }

    private static Placement choose(
            PeerMonitor peers, List<StoredRun> runs, boolean preferLocal, @Nullable Placement failed) {
        Map<String, PeerHealth> others = new HashMap<>();
        peers.reachable().forEach(peer -> others.put(peer.peer().replica(), peer));
        Set<UUID> damagedHere = peers.ownStatus().damagedRuns();
        Placement placement = new Placement(new ArrayList<>(), new HashMap<>());
        for (StoredRun held : runs) {
            List<Copy> copies = new ArrayList<>();
            for (String replica : held.holders()) {
                PeerHealth other = others.get(replica);
                if (other != null || replica.equals(peers.self().replica())) {
                    Set<UUID> damaged =
                            other == null ? damagedHere : other.status().damagedRuns();
                    // Two damaged copies are tried in turn, as each may have the blocks that the other lacks.
                    boolean justFailed = failed != null && Objects.equals(failed.remote.get(held.run()), other);
                    int damage = !damaged.contains(held.run().id()) ? 0 : justFailed ? 2 : 1;
                    copies.add(new Copy(
                            other, damage, other != null && !other.isPreferred(), other != null && preferLocal));
                }
            }
            placement.add(held.run(), copies.stream().min(Copy.BEST_FIRST).orElseThrow(Placement::unreachable));
        }
        return placement;
    }

    private void add(Run run, Copy copy) {
        if (copy.holder() == null) {
            localRuns.add(run);
        } else {
            remote.put(run, copy.holder());
        }
    }

    private static ProblemException unreachable() {
        return ErrorCode.REPLICA_LOST.because(
                "Part of this job is held only by replicas that cannot be reached. Try again when they are back.");
    }

    Map<PeerHealth, List<Run>> remoteRuns() {
        return remote.keySet().stream().collect(Collectors.groupingBy(run -> requireNonNull(remote.get(run))));
    }

    List<RunSlice> localSlices(List<RunSlice> slices) {
        return slices.stream().filter(slice -> !remote.containsKey(slice.run())).toList();
    }

    /** Leaves out the slices that are empty. */
    Map<PeerHealth, List<RunSlice>> remoteSlices(List<RunSlice> slices) {
        return slices.stream()
                .filter(slice ->
                        remote.containsKey(slice.run()) && slice.extent().records() > 0)
                .collect(Collectors.groupingBy(slice -> requireNonNull(remote.get(slice.run()))));
    }
}
