package dev.sortie.job.execution;

import dev.sortie.io.store.Destination;
import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.TaskId;
import dev.sortie.job.output.OutputPublisher;
import dev.sortie.runtime.error.ProblemException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The commit and cleanup tasks, one of which ends every job. Both may be run more than once. */
record Committing(RunningTask task) {
    private static final Logger LOG = LoggerFactory.getLogger(Committing.class);

    TaskResult commit() {
        if (task.job().request().output() == null) {
            task.checkInputsUnchanged();
        } else {
            Destination destination = task.destination();
            // After an earlier attempt, what is at the output may be this job's own.
            if (!task.id().equals(TaskId.RESUMED_COMMIT)) {
                destination.checkFree();
            }
            new OutputPublisher(destination, task.output(), task.layout())
                    .publish(task.execution().writtenFiles());
            remove(_ -> {});
        }
        return new TaskResult.Committed(task.context().jobs().now());
    }

    TaskResult cleanUp() {
        if (task.job().request().output() != null) {
            remove(destination -> {
                if (task.execution().isWritten()) {
                    destination.retract(OutputPublisher.staged(
                            task.output(), task.execution().writtenFiles()));
                }
            });
        }
        return new TaskResult.CleanedUp();
    }

    /** For a plan task that was given up: if it has outlived its job, no other task will undo its preparation. */
    void undoLatePlan() {
        if (task.job().request().output() != null && task.hasJobEnded()) {
            remove(_ -> {});
        }
    }

    /** A store that refuses this must not keep the job from ending. */
    private void remove(Consumer<Destination> first) {
        try {
            Destination destination = task.destination();
            Execution.Plan plan = task.execution().plan();
            try {
                first.accept(destination);
            } finally {
                // Without a plan, no draft has been made, so all that are there are foreign.
                destination.cleanUp(plan != null ? plan.foreignDrafts() : destination.prepare());
            }
        } catch (ProblemException e) {
            LOG.warn(
                    "Could not remove all that a job has left in the store {} ({})",
                    task.output().path().store(),
                    e.problem().code());
        }
    }
}
