package dev.sortie.server.api;

import dev.sortie.job.JobStatus;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.TaskId;
import java.util.ArrayList;
import java.util.List;

/**
 * How far a job with {@code input} or {@code output} has got. Bytes are as stored. The totals grow as the tasks of
 * later stages become known, and what is done shrinks when a replica is lost.
 */
record ProgressView(
        int inputFiles,
        long bytesRead,
        long bytesToRead,
        long bytesWritten,
        int tasksDone,
        int tasksTotal,
        List<Stage> stages,
        List<Running> running) {
    record Stage(TaskId.Kind name, int tasks, int done) {}

    record Running(TaskId.Kind stage, int task, String replica) {}

    static ProgressView of(JobStatus status, Execution execution) {
        Manifest manifest = status.manifest();
        Execution.Totals totals = execution.totals();
        List<Stage> stages = new ArrayList<>();
        stages.add(new Stage(TaskId.Kind.PLAN, 1, execution.plan() == null ? 0 : 1));
        if (totals.inputFiles() > 0) {
            stages.add(new Stage(
                    TaskId.Kind.SORT,
                    Math.max(1, totals.sorts().total()),
                    totals.sorts().done()));
        }
        if (manifest.job().request().output() != null) {
            stages.add(new Stage(
                    TaskId.Kind.WRITE,
                    Math.max(1, totals.writes().total()),
                    totals.writes().done()));
        }
        stages.add(new Stage(TaskId.Kind.COMMIT, 1, manifest.state() == JobState.SUCCEEDED ? 1 : 0));
        List<Running> running = new ArrayList<>();
        manifest.attempts().forEach((part, attempt) -> {
            TaskId task = TaskId.ofPart(part);
            if (task != null) {
                running.addFirst(new Running(
                        task.kind(), task.index(), status.replicaNames().getOrDefault(attempt.process(), "")));
            }
        });
        return new ProgressView(
                totals.inputFiles(),
                Math.min(
                        totals.bytesToRead(),
                        totals.bytesRead() + status.progress().bytes()),
                totals.bytesToRead(),
                totals.bytesWritten() + status.progress().bytesWritten(),
                stages.stream().mapToInt(Stage::done).sum(),
                stages.stream().mapToInt(Stage::tasks).sum(),
                stages,
                running);
    }
}
