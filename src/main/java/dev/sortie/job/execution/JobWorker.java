package dev.sortie.job.execution;

import dev.sortie.job.RunningAttempt;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.catalog.Outcome;
import dev.sortie.job.catalog.TaskGraph;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.TaskId;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.JobOutcome;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.BackgroundWork;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the tasks of jobs on this replica, one at a time for each job. Thread-safe. */
public final class JobWorker {
    private static final Logger LOG = LoggerFactory.getLogger(JobWorker.class);

    /** How long a task is left to the replica whose share it is, before an idle one takes it. */
    private static final Duration STEAL_AFTER = Duration.ofMillis(200);

    private static final Duration CHECK_EVERY = Duration.ofMillis(50);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    /**
     * How long a task that may have met a damaged run waits for the leader to drop that, which ends the attempt. Otherwise
     * one run would count as a fault for each task that meets it, and so fail the job.
     */
    private static final Duration WAIT_FOR_DROP = Duration.ofSeconds(10);

    private final TaskContext context;
    private final Catalog catalog;
    private final BooleanSupplier ready;
    private final Set<UUID> working = ConcurrentHashMap.newKeySet();
    private final AtomicInteger runningTasks = new AtomicInteger();

    /** No task begins unless this replica is {@code ready}. */
    public JobWorker(TaskContext context, BooleanSupplier ready) {
        this.context = context;
        this.catalog = context.jobs().catalog();
        this.ready = ready;
    }

    public int runningTasks() {
        return runningTasks.get();
    }

    /** Runs tasks until the job ends or {@code cancelled} holds. This worker is number {@code index} of {@code count}. */
    public void work(UUID job, int index, int count, BooleanSupplier cancelled) {
        BooleanSupplier stops =
                () -> cancelled.getAsBoolean() || context.jobs().replicas().isStopping();
        // The worker of an earlier launch may still be finishing a task.
        while (!ready.getAsBoolean() || !working.add(job)) {
            if (stops.getAsBoolean()) {
                return;
            }
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
        try {
            // The hash spreads the jobs that have few tasks.
            BackgroundWork.run(() ->
                    loop(job, task -> Math.floorMod((long) job.hashCode() + task.index(), count) == index, stops));
        } finally {
            working.remove(job);
        }
    }

    private void loop(UUID job, Predicate<TaskId> isOwn, BooleanSupplier stops) {
        CatalogState state = catalog.local();
        long idleSince = System.nanoTime();
        for (boolean caughtUp = false; !stops.getAsBoolean(); ) {
            try {
                long seen = (caughtUp ? state : catalog.current()).appliedIndex();
                caughtUp = true;
                Manifest manifest = state.<@Nullable Manifest>read(jobs -> jobs.find(job));
                if (manifest == null || !manifest.isExecuting()) {
                    return;
                }
                List<TaskId> tasks = TaskGraph.of(manifest).readyFor(context.replica());
                Optional<TaskId> own = tasks.stream()
                        .filter(task -> isOwn.test(task) || task.kind() == TaskId.Kind.MERGE)
                        .findFirst();
                boolean steals = !tasks.isEmpty() && System.nanoTime() - idleSince > STEAL_AFTER.toNanos();
                if (own.isPresent() || steals) {
                    attempt(manifest.job(), own.orElseGet(tasks::getLast));
                    idleSince = System.nanoTime();
                } else {
                    state.await(_ -> state.appliedIndex() != seen, CHECK_EVERY);
                    idleSince = tasks.isEmpty() ? System.nanoTime() : idleSince;
                }
            } catch (ProblemException e) {
                LOG.debug("A task is left to be run again", e);
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            } catch (RuntimeException | OutOfMemoryError e) {
                // No other replica could run this one's merge task.
                LOG.error("A worker has failed, and goes on", e);
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            }
        }
    }

    /** Runs one task, unless the catalog knows better by now. Throws if it has failed and is to be run again. */
    void attempt(Job job, TaskId id) {
        runningTasks.incrementAndGet();
        try (RequestContext _ = job.enterContext();
                RunningAttempt attempt = context.jobs().attempts().begin(job, id.part())) {
            if (catalog.commit(new Command.BeginTask(job.uuid(), id, attempt.attempt(), context.replica()))
                    .changed()) {

                try (RunningTask task = new RunningTask(context, attempt, id)) {
                    finish(task, run(task));
                }
            }
        } finally {
            runningTasks.decrementAndGet();
        }
    }

    /** Returns null if the task has failed for good, and throws if it is to be run again. */
    private @Nullable TaskResult run(RunningTask task) {
        try {
            return Span.start(task.id().kind() + " task")
                    .tag("sortie.task", task.id().index())
                    .around(() -> execute(task));
        } catch (ProblemException e) {
            return abandon(task, e);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // A task that the catalog has given up may well find its runs gone.
            if (task.isWanted()) {
                LOG.error("A {} task has failed", task.id().kind(), e);
            }
            return abandon(
                    task, ErrorCode.INTERNAL_ERROR.because("A task has failed. The service's log has the cause."));
        }
    }

    private static TaskResult execute(RunningTask task) throws IOException {
        // Any version must be able to end a job.
        if (task.id().kind() != TaskId.Kind.COMMIT && task.id().kind() != TaskId.Kind.CLEANUP) {
            task.job().checkKeyEncoding();
        }
        return switch (task.id().kind()) {
            case PLAN -> new Planning(task).plan();
            case SORT -> new Sorting(task).sort();
            case MERGE -> new Sorting(task).merge();
            case PARTITION -> new Writing(task).partition();
            case WRITE -> new Writing(task).write();
            case COMMIT -> new Committing(task).commit();
            case CLEANUP -> new Committing(task).cleanUp();
        };
    }

    private @Nullable TaskResult abandon(RunningTask task, ProblemException failure) {
        // A shutdown may close a file or a store under a task, which is no reason to fail the job.
        ProblemException cause = context.jobs().replicas().isStopping() ? ProblemException.stopping() : failure;
        boolean wasWanted = task.isWanted();
        task.close();
        if (cause.kind() == ErrorKind.INTERNAL
                && task.id().readsRuns()
                && !task.execution().sorts().isEmpty()) {
            UUID attempt = task.attempt().attempt().id();
            catalog.local().await(jobs -> jobs.attempt(attempt) == null, WAIT_FOR_DROP);
        }
        context.jobs().abandon(task.attempt(), cause.problem());
        if (wasWanted && task.isJobWanted()) {
            context.metrics().add(Count.TASKS_RETRIED, 1);
            LOG.info(
                    "A {} task has failed ({}), and will be run again",
                    task.id().kind(),
                    cause.problem().code());
            throw cause;
        }
        return null;
    }

    private void finish(RunningTask task, @Nullable TaskResult result) {
        if (result == null) {
            return;
        }
        Outcome outcome = task.commit(result);
        if (outcome.refusal() != null) {
            if (result instanceof TaskResult.Planned) {
                new Committing(task).undoLatePlan();
            }
            return;
        }
        context.metrics().add(Count.TASKS_FINISHED, 1);
        Manifest manifest = task.manifest();
        if (result instanceof TaskResult.Committed && !manifest.isDeleted()) {
            long records = manifest.contents().inputStats().records();
            context.metrics().report(JobOutcome.SUCCEEDED, task.job().name().id(), records + " records");
        } else if (result instanceof TaskResult.CleanedUp && manifest.problem() != null) {
            context.metrics()
                    .report(
                            JobOutcome.FAILED,
                            task.job().name().id(),
                            manifest.problem().code().toString());
        }
    }
}
