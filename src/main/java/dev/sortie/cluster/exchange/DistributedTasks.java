package dev.sortie.cluster.exchange;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.membership.ReplicaStatus;
import dev.sortie.engine.Engine;
import dev.sortie.engine.RecordInput;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.job.RunningAttempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.record.format.BlockSource;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Splits the sorting and the compaction of a job among the replicas. Thread-safe. */
public record DistributedTasks(Engine engine, LocalTasks local, PeerMonitor peers, TaskCoordinator coordinator) {
    /** How long an upload waits for workers to find memory. It then goes ahead with those that have. */
    private static final Duration WAIT_FOR_WORKERS = Duration.ofSeconds(3);

    /** Returns once every replica's share is sorted and copied. {@code size} is in bytes, or -1 if unknown. */
    public SortedData sort(RecordInput input, long size, RunningAttempt attempt) throws IOException {
        Job job = attempt.job();
        Task task = new Task.Sort(job, input.layout(), attempt.part(), attempt.claim(), RequestContext.traceParent());
        List<RemoteTask> tasks = chooseWorkers(input, size, attempt).stream()
                .map(worker -> new RemoteTask(worker, task))
                .toList();
        if (tasks.isEmpty()) {
            return local.sort(input, job, attempt.part(), attempt.claim(), attempt::countRecords);
        }
        try (TaskCoordinator.Group group = coordinator.start(tasks)) {
            List<RemoteTask> connected = group.awaitConnected(WAIT_FOR_WORKERS);
            BlockSource exchange = new RoundRobinExchange(
                    input, peers.ownStatus(), connected, job.request().copies(), attempt::countRecords);
            List<ProblemException> failures = new ArrayList<>();
            SortedData all = SortedData.NONE;
            try {
                RecordInput own = new RecordInput(exchange, input.layout(), input.reservation(), -1);
                all = local.sort(own, job, attempt.part(), attempt.claim(), _ -> attempt.check());
            } catch (ProblemException e) {
                failures.add(e);
                connected.forEach(RemoteTask::withdraw);
            }
            for (RemoteTask each : connected) {
                try {
                    all = all.plus(group.await(each, attempt::check).added());
                } catch (ProblemException e) {
                    failures.add(e);
                }
            }
            if (failures.isEmpty()) {
                return all;
            }
            throw rootCause(failures);
        }
    }

    /** Prefers the error with the lowest line number, and then any over {@code UNAVAILABLE}, which is a consequence. */
    private static ProblemException rootCause(List<ProblemException> failures) {
        Comparator<ProblemException> byLine =
                Comparator.comparingLong(e -> requireNonNullElse(e.problem().line(), Long.MAX_VALUE));
        return Collections.min(failures, byLine.thenComparing(e -> e.kind() == ErrorKind.UNAVAILABLE));
    }

    /**
     * Distributing costs a network hop per record, so it is skipped for an input that fits in its sample, and skips
     * replicas that are receiving another part. If this replica lacks disk space, it distributes regardless,
     * unless the input must be read by one sort.
     */
    private List<PeerHealth> chooseWorkers(RecordInput input, long size, RunningAttempt attempt) {
        if (peers.reachable().isEmpty() || attempt.job().options().isSequential()) {
            return List.of();
        }
        ReplicaStatus own = peers.ownStatus();
        long bytes = input.knownLength() >= 0 ? input.knownLength() : size;
        boolean lacksRoom =
                own.isFull() || bytes > own.room() / 2 / attempt.job().request().copies();
        if (!lacksRoom && (input.knownLength() >= 0 || !peers.areAllMembersResponsive())) {
            return List.of();
        }
        peers.refresh();
        Set<String> receiving = attempt.processesAtOtherParts();
        return coordinator.workers().stream()
                .filter(peer -> !peer.status().isFull())
                .filter(peer -> lacksRoom
                        || (peer.isSteady() && !receiving.contains(peer.peer().process())))
                .toList();
    }

    /** Has each replica that holds more runs than {@code limit} allows merge them into fewer. */
    public RunChange compact(List<StoredRun> runs, MergeLimit limit, RunningAttempt attempt) throws IOException {
        peers.refresh();
        Placement placement = Placement.whereSorted(peers, runs);
        List<RemoteTask> tasks = new ArrayList<>();
        placement.remoteRuns().forEach((holder, held) -> {
            if (limit.isExceededBy(held)) {
                RemoteTask task = new RemoteTask(
                        holder,
                        new Task.Compact(attempt.job(), held, limit, attempt.claim(), RequestContext.traceParent()));
                task.endInput();
                tasks.add(task);
            }
        });
        try (TaskCoordinator.Group group = coordinator.start(tasks)) {
            RunChange all;
            try (MemoryReservation reservation =
                    engine.budget().admit(engine.settings().minReservation(-1))) {
                all = local.compact(
                        placement.localRuns(), limit, attempt.job(), attempt.claim(), reservation, attempt::check);
            }
            for (RemoteTask task : tasks) {
                all = all.plus(group.await(task, attempt::check));
            }
            return all;
        }
    }
}
