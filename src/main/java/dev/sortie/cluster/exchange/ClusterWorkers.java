package dev.sortie.cluster.exchange;

import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.job.execution.Workers;
import dev.sortie.job.model.StoredRun;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Launches a job's workers as a Jet job or, on a lone replica, as a thread. Thread-safe. */
public final class ClusterWorkers implements Workers {
    private final PeerMonitor peers;
    private final Supplier<@Nullable HazelcastMember> member;
    private final HazelcastMember.JobRunner local;
    private final Duration lostAfter;
    private @Nullable Long firstAsked;

    /** {@code member} gives null on a lone replica. */
    public ClusterWorkers(
            PeerMonitor peers,
            Supplier<@Nullable HazelcastMember> member,
            HazelcastMember.JobRunner local,
            Duration lostAfter) {
        this.peers = peers;
        this.member = member;
        this.local = local;
        this.lostAfter = lostAfter;
    }

    @Override
    public Set<String> available() {
        HazelcastMember joined = member.get();
        return joined == null ? Set.of(peers.self().process()) : joined.workers();
    }

    @Override
    public CompletableFuture<?> launch(UUID job) {
        HazelcastMember joined = member.get();
        if (joined != null) {
            return joined.launchWorkers(job);
        }
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Thread.ofPlatform().name("sortie-task").daemon().start(() -> {
            try {
                local.work(job, 0, 1, ended::isCancelled);
            } finally {
                ended.complete(true);
            }
        });
        return ended;
    }

    /** A replica that this process has never heard from may be starting too, as after a full stop, and gets some time. */
    @Override
    public synchronized LostRuns lostRuns(List<StoredRun> runs) {
        firstAsked = firstAsked != null ? firstAsked : System.nanoTime();
        boolean waitsForUnknown = System.nanoTime() - firstAsked < lostAfter.toNanos();
        Map<String, Set<UUID>> damaged = new HashMap<>();
        peers.answered()
                .forEach(
                        peer -> damaged.put(peer.peer().replica(), peer.status().damagedRuns()));
        damaged.put(peers.self().replica(), peers.ownStatus().damagedRuns());
        Set<String> present = new HashSet<>(peers.presentIds());
        present.add(peers.self().replica());
        BiPredicate<UUID, String> isReadableOn = (run, holder) -> present.contains(holder)
                ? !damaged.getOrDefault(holder, Set.of()).contains(run)
                : waitsForUnknown && !damaged.containsKey(holder);
        List<UUID> lost = runs.stream()
                .filter(held -> held.holders().stream()
                        .noneMatch(holder -> isReadableOn.test(held.run().id(), holder)))
                .map(held -> held.run().id())
                .toList();
        return new LostRuns(
                lost, damaged.values().stream().anyMatch(ids -> lost.stream().anyMatch(ids::contains)));
    }
}
