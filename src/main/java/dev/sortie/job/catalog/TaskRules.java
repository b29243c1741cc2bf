package dev.sortie.job.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputRange;
import dev.sortie.job.model.SharedResult;
import dev.sortie.job.model.SortTask;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.model.WriteTask;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Applies the commands that move a job through its {@link TaskGraph}. Like {@link JobRules}, it rejects by throwing. */
record TaskRules(JobTable jobs) {
    /** A fault of the service, such as a damaged run, passes once the work is done again. This many do not. */
    private static final int MAX_FAULTS = 5;

    /** A task that kills its replica, or an input that stays out of reach, must not be tried for ever. */
    private static final int MAX_INTERRUPTIONS = 200;

    Outcome start(UUID job) {
        Manifest manifest = jobs.find(job);
        if (manifest == null || manifest.state() != JobState.QUEUED) {
            return Outcome.UNCHANGED;
        }
        return update(withStage(manifest, Execution.Stage.RUNNING));
    }

    Outcome begin(Command.BeginTask command) {
        Manifest manifest = jobs.find(command.job());
        TaskId task = command.task();
        if (manifest == null
                || !manifest.isExecuting()
                || !TaskGraph.of(manifest).readyFor(command.replica()).contains(task)) {
            return Outcome.UNCHANGED;
        }
        Manifest begun = manifest.withAttempt(task.part(), command.attempt());
        boolean publishes =
                task.kind() == TaskId.Kind.COMMIT && manifest.job().request().output() != null;
        return update(publishes ? withStage(begun, Execution.Stage.COMMITTING) : begun);
    }

    Outcome finish(Manifest before, TaskId task, TaskResult result) {
        Manifest manifest = before.withAttempt(task.part(), null);
        Execution execution = executionOf(manifest);
        if (execution.stage() == Execution.Stage.ABORTING && task.kind() != TaskId.Kind.CLEANUP) {
            return update(interrupted(manifest));
        }
        return switch (result) {
            case TaskResult.Planned planned -> update(planned(manifest, planned));
            case TaskResult.Sorted sorted -> update(sorted(manifest, task.index(), sorted));
            case TaskResult.Merged merge ->
                update(SortResults.merge(manifest, task.index(), merge.merged(), merge.added()));
            case TaskResult.Partitioned partitioned ->
                update(manifest.withExecution(execution.withWrites(partitioned.ranges().stream()
                        .map(range -> new WriteTask(range, List.of()))
                        .toList())));
            case TaskResult.Written written -> {
                List<WriteTask> writes = new ArrayList<>(execution.writes());
                writes.set(task.index(), new WriteTask(writes.get(task.index()).range(), written.files()));
                yield update(manifest.withExecution(execution.withWrites(writes)));
            }
            case TaskResult.Committed committed -> end(committed(manifest, committed.time()));
            case TaskResult.CleanedUp _ -> end(withoutRuns(manifest).withState(JobState.FAILED, manifest.problem()));
        };
    }

    private Manifest planned(Manifest manifest, TaskResult.Planned planned) {
        Execution execution = executionOf(manifest);
        List<Long> bounds = planned.bounds();
        List<SortTask> sorts = IntStream.range(1, bounds.size())
                .mapToObj(end -> new SortTask(bounds.get(end - 1), bounds.get(end), null))
                .toList();
        List<InputFile> files = requireNonNullElse(planned.files(), execution.files());
        Manifest result = manifest.withLayout(planned.layout())
                .withExecution(execution.planned(files, planned.plan()).withSorts(sorts));
        // The runs are taken as they are listed now, since their copies may have moved or gone while the plan was made.
        for (SharedResult shared : planned.plan().shared()) {
            Manifest source = jobs.find(shared.job());
            if (source == null) {
                InputFile gone = files.stream()
                        .filter(file -> file.isResultOf(shared.job()))
                        .findFirst()
                        .orElseThrow();
                return abort(result, StoreErrors.vanished(gone.name()).problem());
            }
            result = SortResults.share(result, shared.task(), source);
        }
        return result;
    }

    private static Manifest sorted(Manifest before, int index, TaskResult.Sorted sorted) {
        Manifest manifest = SortResults.correctStart(SortResults.add(before, index, sorted.output(), sorted.runs()));
        Execution execution = executionOf(manifest);
        Problem problem = SortResults.firstProblem(execution);
        if (problem != null) {
            return abort(manifest, problem);
        }
        try {
            if (execution.isSorted()) {
                JobRules.checkContents(
                        manifest, requireNonNull(execution.plan()).maxInputSize(), true);
            }
        } catch (ProblemException e) {
            return abort(sorted.written().isEmpty() ? manifest : interrupted(manifest), e.problem());
        }
        List<WrittenFile> written = sorted.written();
        return written.isEmpty()
                ? manifest
                : manifest.withExecution(execution.withWrites(List.of(new WriteTask(OutputRange.WHOLE, written))));
    }

    private static Manifest committed(Manifest manifest, Instant time) {
        if (manifest.job().request().output() != null) {
            return withoutRuns(manifest).succeeded(time);
        }
        MergeLimit limit = requireNonNull(executionOf(manifest).plan()).mergeLimit();
        return manifest.contents().exceeds(limit) || manifest.awaitsSecondSort() ? manifest : manifest.succeeded(time);
    }

    /** Ends an attempt without a result. Its task is run again if the cause may pass, and otherwise the job fails. */
    Outcome abandon(Manifest before, TaskId task, Problem cause) {
        Manifest manifest = before.withAttempt(task.part(), null);
        // An attempt discards its own drafts, unless its replica is gone or the store is out of reach.
        if (cause.kind() == ErrorKind.UNAVAILABLE || cause.code() == ErrorCode.STORE_UNAVAILABLE) {
            manifest = interrupted(manifest);
        }
        Execution execution = executionOf(manifest);
        // A job that was uploaded goes on waiting, as its runs are all that there is of its input.
        if (execution.interruptions() > MAX_INTERRUPTIONS
                && execution.stage() == Execution.Stage.RUNNING
                && !execution.files().isEmpty()) {
            return update(abort(manifest, cause));
        }
        // Some files may be visible, and the store that will not take the rest would not let them be deleted either.
        boolean mustGoOn =
                execution.stage() == Execution.Stage.COMMITTING && cause.code() == ErrorCode.STORE_UNAVAILABLE;
        if (execution.stage() == Execution.Stage.ABORTING || cause.kind().isTemporary() || mustGoOn) {
            return update(manifest);
        }
        return update(cause.kind() == ErrorKind.INTERNAL ? withFault(manifest, cause) : abort(manifest, cause));
    }

    private static Manifest interrupted(Manifest manifest) {
        return manifest.withExecution(executionOf(manifest).withInterruption());
    }

    private static Manifest withFault(Manifest manifest, Problem cause) {
        Execution execution = executionOf(manifest).withFault();
        return execution.faults() < MAX_FAULTS ? manifest.withExecution(execution) : abort(manifest, cause);
    }

    /** The tasks that were reading the runs are given up. Other sort tasks go on. */
    Outcome dropRuns(Command.DropRuns command) {
        Manifest before = jobs.find(command.job());
        if (before == null
                || before.execution() == null
                || before.execution().stage() != Execution.Stage.RUNNING
                || before.execution().isWritten()) {
            return Outcome.UNCHANGED;
        }
        Manifest manifest = SortResults.drop(before, new HashSet<>(command.runs()));
        if (manifest.equals(before)) {
            return Outcome.UNCHANGED;
        }
        for (int part : before.attempts().keySet()) {
            if (requireNonNull(TaskId.ofPart(part)).kind() != TaskId.Kind.SORT) {
                manifest = manifest.withAttempt(part, null);
            }
        }
        manifest = interrupted(manifest);
        String detail = "The job's runs were damaged again and again. Check the replicas' disks.";
        return update(
                command.damaged()
                        ? withFault(
                                manifest, ErrorCode.DATA_DAMAGED.because(detail).problem())
                        : manifest);
    }

    /** Stops a job that has begun. It stays listed, unseen, until it has cleaned up or has published its output. */
    Outcome delete(Manifest manifest) {
        Execution execution = executionOf(manifest);
        if (execution.deleted()) {
            return Outcome.UNCHANGED;
        }
        Manifest deleted = manifest.withExecution(execution.asDeleted());
        return update(
                execution.stage() == Execution.Stage.RUNNING ? withStage(deleted, Execution.Stage.ABORTING) : deleted);
    }

    private static Manifest abort(Manifest manifest, Problem cause) {
        return withStage(manifest, Execution.Stage.ABORTING).withState(manifest.state(), cause);
    }

    private Outcome end(Manifest manifest) {
        if (manifest.isDeleted()) {
            jobs.remove(jobs.get(manifest.job().uuid()));
            return Outcome.CHANGED;
        }
        Manifest ended = manifest.withExecution(executionOf(manifest).end());
        jobs.replace(ended);
        JobRules.limitFailures(jobs, ended.job());
        return Outcome.of(ended);
    }

    /** A running job is writing once all its input is sorted, and sorting again if runs are lost. */
    private Outcome update(Manifest changed) {
        Execution execution = executionOf(changed);
        Manifest manifest = changed;
        if (execution.stage() == Execution.Stage.RUNNING) {
            boolean sorted = execution.files().isEmpty() || execution.isSorted();
            boolean writes = sorted && changed.job().request().output() != null;
            manifest = changed.withState(writes ? JobState.WRITING : JobState.SORTING, null);
        }
        jobs.replace(manifest);
        return Outcome.of(manifest);
    }

    private static Manifest withoutRuns(Manifest manifest) {
        return manifest.withContents(manifest.contents().withRuns(List.of()));
    }

    private static Manifest withStage(Manifest manifest, Execution.Stage stage) {
        return manifest.withExecution(executionOf(manifest).withStage(stage));
    }

    private static Execution executionOf(Manifest manifest) {
        return requireNonNull(manifest.execution());
    }
}
