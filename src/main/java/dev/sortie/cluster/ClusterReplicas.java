package dev.sortie.cluster;

import dev.sortie.cluster.exchange.DistributedRuns;
import dev.sortie.cluster.exchange.DistributedTasks;
import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.membership.ReplicaRoster;
import dev.sortie.cluster.membership.ReplicaStatus;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.cluster.peer.Futures;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.repair.RunCollector;
import dev.sortie.cluster.repair.RunReplicator;
import dev.sortie.engine.Engine;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.job.Replicas;
import dev.sortie.job.RunningAttempt;
import dev.sortie.job.RunningAttempts;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Implements {@link Replicas} on the cluster's membership, tasks and peer calls. Thread-safe. */
record ClusterReplicas(
        Engine engine,
        Catalog catalog,
        PeerMonitor peers,
        PeerClient client,
        ReplicaRoster roster,
        DistributedTasks tasks,
        RunCollector collector,
        BooleanSupplier draining)
        implements Replicas {
    private static final Endpoint<Boolean, Progresses> PROGRESS =
            new Endpoint<>("/v1/progress", Boolean.class, Progresses.class);

    /** Asks a replica to delete unlisted runs, once it has applied the log index in the request. */
    private static final Endpoint<Long, Boolean> COLLECT = new Endpoint<>("/v1/collect", Long.class, Boolean.class);

    /** The timeout of optional calls, and so the most that a paused replica can delay a response. */
    private static final Duration BEST_EFFORT = Duration.ofMillis(500);

    /** The progress of all attempts of one process. */
    record Progresses(Map<UUID, Progress> byAttempt) {}

    void serveOn(PeerServer server, RunningAttempts attempts) {
        server.answer(PROGRESS, (_, _) -> new Progresses(attempts.progress()));
        server.answer(COLLECT, (_, index) -> {
            boolean applied = catalog.local().await(_ -> catalog.local().appliedIndex() >= index, BEST_EFFORT);
            collector.collect();
            return applied;
        });
    }

    @Override
    public int maxCopies() {
        return roster.maxCopies();
    }

    @Override
    public long totalQuota() {
        Stream<ReplicaStatus> others = peers.answered().stream().map(PeerHealth::status);
        return engine.storage().quota().currentLimit()
                + others.mapToLong(ReplicaStatus::diskQuota).sum();
    }

    @Override
    public void checkRoom(long bytes, int copies) {
        if (maxCopies() == 1) {
            engine.storage().quota().checkRoom(bytes);
            engine.storage().quota().checkCallerRoom(bytes);
            engine.storage().checkFreeSpace(bytes);
            return;
        }
        engine.storage().quota().checkCallerRoomInCluster(bytes < 0 ? 0 : bytes * copies);
        if (!lackingRoom(bytes, copies).isEmpty()) {
            peers.refresh();
            List<String> full = lackingRoom(bytes, copies);
            if (!full.isEmpty()) {
                throw RunReplicator.noRoomOn(full);
            }
        }
    }

    /** Names the replicas that are too full, or none if {@code copies} of {@code bytes} fit on distinct replicas. */
    private List<String> lackingRoom(long bytes, int copies) {
        List<ReplicaStatus> all = new ArrayList<>(List.of(peers.ownStatus()));
        peers.reachable().forEach(peer -> all.add(peer.status()));
        List<ReplicaStatus> voters = all.stream().filter(ReplicaStatus::voter).toList();
        List<String> fullVoters = namesOf(voters, ReplicaStatus::volumeFull).toList();
        if (2 * fullVoters.size() >= voters.size() && !fullVoters.isEmpty()) {
            // Keep the space reserved for the voters' logs. Without it, no majority could commit even a delete.
            return fullVoters;
        }
        double share = (double) bytes * copies / all.size();
        double room = all.stream()
                .mapToDouble(replica -> Math.min(replica.room(), bytes))
                .sum();
        if (all.size() < copies || room >= (double) bytes * copies) {
            return List.of();
        }
        return namesOf(all, replica -> replica.room() < share).sorted().toList();
    }

    private static Stream<String> namesOf(List<ReplicaStatus> replicas, Predicate<ReplicaStatus> test) {
        return replicas.stream().filter(test).map(ReplicaStatus::name);
    }

    @Override
    public boolean isLost(String process) {
        return peers.isLost(process);
    }

    @Override
    public boolean isStopping() {
        return draining.getAsBoolean();
    }

    @Override
    public Map<UUID, Progress> progressOf(Collection<Attempt> attempts) {
        Set<String> processes = attempts.stream().map(Attempt::process).collect(Collectors.toSet());
        Map<UUID, Progress> progress = new HashMap<>();
        askBriefly(peer -> processes.contains(peer.process()), PROGRESS, true)
                .forEach(answer -> progress.putAll(answer.byAttempt()));
        return progress;
    }

    @Override
    public SortedData sort(RecordInput input, long size, RunningAttempt attempt) throws IOException {
        int copies = attempt.job().request().copies();
        int reachable = peers.reachableIds().size();
        if (reachable < copies) {
            throw RunReplicator.tooFewReplicas(copies, reachable);
        }
        return tasks.sort(input, size, attempt);
    }

    @Override
    public RunChange compact(List<StoredRun> runs, MergeLimit limit, RunningAttempt attempt) throws IOException {
        return tasks.compact(runs, limit, attempt);
    }

    @Override
    public LocalTasks local() {
        return tasks.local();
    }

    @Override
    public SortedRuns open(Manifest manifest, LongFunction<MemoryReservation> admission) {
        return new DistributedRuns(engine, peers, client, catalog, manifest, admission);
    }

    @Override
    public void collectGarbage(List<StoredRun> runs) {
        Set<String> holders =
                runs.stream().flatMap(held -> held.holders().stream()).collect(Collectors.toSet());
        collector.collect();
        long applied = catalog.local().appliedIndex();
        askBriefly(peer -> holders.contains(peer.replica()), COLLECT, applied);
    }

    <Q, A> List<A> askBriefly(Predicate<Peer> asked, Endpoint<Q, A> endpoint, Q request) {
        return Futures.resultsWithin(
                BEST_EFFORT,
                peers.responsive()
                        .filter(peer -> asked.test(peer.peer()))
                        .map(peer -> client.callAsync(peer.peer(), endpoint, request, PeerClient.Wait.BRIEFLY))
                        .toList());
    }
}
