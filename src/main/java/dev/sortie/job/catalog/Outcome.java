package dev.sortie.job.catalog;

import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * The result of applying a command.
 *
 * @param state the job's state just after the command; null if the job is gone, or the command concerned no job
 * @param refusal the error for the caller, if the command was rejected
 */
public record Outcome(
        boolean changed, @Nullable JobState state, @Nullable Problem refusal) {
    static final Outcome UNCHANGED = new Outcome(false, null, null);
    static final Outcome CHANGED = new Outcome(true, null, null);

    static Outcome of(Manifest changed) {
        return new Outcome(true, changed.state(), null);
    }
}
