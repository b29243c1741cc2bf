package dev.sortie.cluster.exchange;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.PeerHealth;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Futures;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The tasks that this replica has started on others. Thread-safe. */
public final class TaskCoordinator {
    private static final Duration CHECK_EVERY = Duration.ofMillis(200);

    private final PeerMonitor peers;
    private final Supplier<HazelcastMember> launcher;
    private final Map<UUID, Group> groups = new ConcurrentHashMap<>();

    /** {@code launcher} is called only if there are other replicas, since a lone replica has no Hazelcast member. */
    public TaskCoordinator(PeerMonitor peers, PeerServer server, Supplier<HazelcastMember> launcher) {
        this.peers = peers;
        this.launcher = launcher;
        server.stream(
                Task.FETCH, (caller, group, response) -> find(group, caller).serve(response));
        server.answer(Task.OWNER, (caller, group) -> find(group, caller).owner());
        server.answer(Task.REPORT, (caller, report) -> {
            CompletableFuture<RunChange> result = find(report.group(), caller).result;
            return report.result() != null
                    ? result.complete(report.result())
                    : result.completeExceptionally(new ProblemException(requireNonNull(report.problem())));
        });
    }

    private RemoteTask find(UUID id, String process) {
        return Optional.ofNullable(groups.get(id))
                .map(group -> group.tasks.get(process))
                .orElseThrow(RemoteTask::withdrawn);
    }

    public Set<UUID> groupIds() {
        return Set.copyOf(groups.keySet());
    }

    /** The other replicas on which a task can be started now, and that are not about to leave. */
    List<PeerHealth> workers() {
        List<PeerHealth> others = peers.responsive().toList();
        Set<String> processes = others.isEmpty() ? Set.of() : launcher.get().workers();
        return others.stream()
                .filter(peer -> !peer.status().draining()
                        && processes.contains(peer.peer().process()))
                .toList();
    }

    Group start(List<RemoteTask> tasks) {
        return new Group(tasks);
    }

    /** Tasks that run as one Jet job. Closing it cancels those that have not ended. */
    final class Group implements AutoCloseable {
        private final UUID id = UUID.randomUUID();
        private final Map<String, RemoteTask> tasks = new HashMap<>();
        private final CompletableFuture<?> job;

        private Group(List<RemoteTask> started) {
            started.forEach(task -> tasks.put(task.worker.peer().process(), task));
            groups.put(id, this);
            this.job = tasks.isEmpty()
                    ? CompletableFuture.completedFuture(true)
                    : launcher.get().launch(id, tasks.keySet());
        }

        /** Returns the tasks whose workers connect within {@code timeout}, and withdraws the others. */
        List<RemoteTask> awaitConnected(Duration timeout) {
            CompletableFuture<?> all = CompletableFuture.allOf(
                    tasks.values().stream().map(task -> task.connected).toArray(CompletableFuture<?>[]::new));
            Futures.waitUpTo(timeout, CompletableFuture.anyOf(all, job));
            List<RemoteTask> connected = new ArrayList<>();
            for (RemoteTask task : tasks.values()) {
                if (job.isCompletedExceptionally() || task.connected.completeExceptionally(RemoteTask.withdrawn())) {
                    task.withdraw();
                } else {
                    connected.add(task);
                }
            }
            return connected;
        }

        /** Waits for one task, not the whole Jet job, and throws its error. {@code checkpoint} may throw to stop. */
        RunChange await(RemoteTask task, Runnable checkpoint) {
            while (!task.result.isDone()) {
                checkpoint.run();
                if (peers.isLost(task.worker.peer().process())) {
                    task.result.completeExceptionally(PeerClient.lost());
                } else if (job.isDone()) {
                    task.result.completeExceptionally(
                            ErrorCode.UNAVAILABLE.because("A task on another replica ended early. Try again shortly."));
                }
                Futures.waitUpTo(CHECK_EVERY, task.result);
            }
            return ProblemException.join(task.result);
        }

        @Override
        public void close() {
            groups.remove(id);
            tasks.values().forEach(RemoteTask::withdraw);
            if (!tasks.values().stream().allMatch(task -> task.result.isDone())) {
                job.cancel(false);
            }
        }
    }
}
