package dev.sortie.cluster.exchange;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.membership.HazelcastMember;
import dev.sortie.cluster.membership.PeerMonitor;
import dev.sortie.cluster.peer.Peer;
import dev.sortie.cluster.peer.PeerClient;
import dev.sortie.cluster.peer.PeerServer;
import dev.sortie.cluster.peer.ResponseReader;
import dev.sortie.engine.Engine;
import dev.sortie.engine.RecordInput;
import dev.sortie.job.model.JobName;
import dev.sortie.job.task.LocalTasks;
import dev.sortie.job.task.RunChange;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.memory.MemoryReservation;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.runtime.thread.TraceParent;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the tasks that Jet starts on this replica. Thread-safe. */
public final class TaskWorker implements HazelcastMember.Runner {
    private static final Logger LOG = LoggerFactory.getLogger(TaskWorker.class);

    private final Engine engine;
    private final LocalTasks local;
    private final PeerMonitor peers;
    private final PeerClient client;
    private final AtomicInteger running = new AtomicInteger();

    public TaskWorker(Engine engine, LocalTasks local, PeerMonitor peers, PeerClient client) {
        this.engine = engine;
        this.local = local;
        this.peers = peers;
        this.client = client;
    }

    public boolean isBusy() {
        return running.get() > 0;
    }

    @Override
    public void run(UUID group, String process, BooleanSupplier cancelled) {
        running.incrementAndGet();
        try {
            Peer coordinator = peers.caller(process);
            Runnable checkpoint = () -> {
                if (cancelled.getAsBoolean()) {
                    throw RemoteTask.withdrawn();
                }
            };
            String owner = client.call(coordinator, Task.OWNER, group, PeerClient.Wait.UNTIL_LOST);
            try (RequestContext _ = RequestContext.forCaller(owner)) {
                client.call(coordinator, Task.REPORT, work(group, coordinator, checkpoint), PeerClient.Wait.UNTIL_LOST);
            }
        } catch (ProblemException e) {
            LOG.debug("The coordinator of a task no longer waits for it", e);
        } finally {
            running.decrementAndGet();
        }
    }

    /** Reserves memory before fetching the task, so that no block is sent to a worker that cannot read it yet. */
    private Task.Report work(UUID group, Peer coordinator, Runnable checkpoint) {
        try (MemoryReservation reservation =
                        engine.budget().admitHelper(engine.settings().minReservation(-1));
                ResponseReader<Task> input = client.open(coordinator, Task.FETCH, group, PeerClient.Wait.UNTIL_LOST)) {
            Task task = requireNonNull(input.nextMessage());
            peers.checkSameCluster(task.claim());
            JobName job = task.job().name();
            try (RequestContext _ = RequestContext.of(job.owner(), job.id(), TraceParent.parse(task.traceParent()))) {
                RunChange change = Span.start(task instanceof Task.Sort ? "upload worker" : "compaction worker")
                        .around(() -> execute(task, input, reservation, checkpoint));
                return new Task.Report(group, change, null);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return new Task.Report(group, null, PeerServer.problemOf(e));
        }
    }

    private RunChange execute(Task task, ResponseReader<Task> input, MemoryReservation reservation, Runnable checkpoint)
            throws IOException {
        return switch (task) {
            case Task.Sort sort -> {
                RecordInput blocks =
                        new RecordInput(block -> RemoteTask.receive(input, block), sort.layout(), reservation, -1);
                yield new RunChange(
                        List.of(), local.sort(blocks, sort.job(), sort.part(), sort.claim(), _ -> checkpoint.run()));
            }
            case Task.Compact compact -> {
                // A task that was withdrawn ends with a problem.
                input.nextData();
                yield local.compact(
                        compact.runs(), compact.limit(), compact.job(), compact.claim(), reservation, checkpoint);
            }
        };
    }
}
