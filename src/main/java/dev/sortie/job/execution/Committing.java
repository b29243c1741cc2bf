package dev.sortie.job.execution;

import dev.sortie.job.catalog.TaskResult;
import dev.sortie.job.model.Execution;
import dev.sortie.job.output.OutputPublisher;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The commit and cleanup tasks, one of which ends every job. Both may be run more than once. */
record Committing(RunningTask task) {
    private static final Logger LOG = LoggerFactory.getLogger(Committing.class);

    TaskResult commit() {
        if (task.job().request().output() == null) {
            task.checkInputsUnchanged();
        } else {
            new OutputPublisher(task.destination(), task.output(), task.layout())
                    .publish(task.execution().writtenFiles());
            removeDrafts();
        }
        return new TaskResult.Committed(task.context().jobs().now());
    }

    /** Throws, and so is run again, while files may be visible in a store that cannot be reached. */
    TaskResult cleanUp() {
        if (task.job().request().output() != null) {
            try {
                if (task.execution().isWritten()) {
                    task.destination()
                            .retract(OutputPublisher.staged(
                                    task.output(), task.execution().writtenFiles()));
                }
            } catch (ProblemException e) {
                if (e.problem().code() == ErrorCode.STORE_UNAVAILABLE) {
                    throw e;
                }
                warn(e);
            }
            removeDrafts();
        }
        return new TaskResult.CleanedUp();
    }

    /** For a plan task that was given up: if it has outlived its job, no other task will undo its preparation. */
    void undoLatePlan() {
        if (task.job().request().output() != null && task.hasJobEnded()) {
            removeDrafts();
        }
    }

    /** A store that refuses this must not keep the job from ending. */
    private void removeDrafts() {
        Execution execution = task.execution();
        try {
            task.destination().cleanUp();
            boolean partlyWritten = !execution.writes().isEmpty() && !execution.isWritten();
            if (execution.plan() != null && (execution.interruptions() > 0 || partlyWritten)) {
                OutputPublisher.discardOrphans(
                        task.destination(), execution.plan().foreignDrafts(), task::check);
            }
        } catch (ProblemException e) {
            warn(e);
        }
    }

    private void warn(ProblemException cause) {
        LOG.warn(
                "Could not remove all that a job has left in the store {} ({})",
                task.output().path().store(),
                cause.problem().code());
    }
}
