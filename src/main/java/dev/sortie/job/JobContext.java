package dev.sortie.job;

import dev.sortie.engine.Engine;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobOutcome;
import java.util.List;

/** The services that uploads, compaction and maintenance share. */
public record JobContext(
        Engine engine, Catalog catalog, Replicas replicas, RunningAttempts attempts, AgreedClock clock) {

    void report(JobOutcome outcome, Job job, String detail) {
        engine.metrics().report(outcome, job.name().id(), detail);
    }

    boolean hasExpired(Job job) {
        return !clock.earliest().isBefore(job.expiresAt());
    }

    /** Whether no process is running {@code attempt}. A wrong guess fails an upload, but never loses data. */
    boolean isLost(Attempt attempt) {
        return attempts.isOwn(attempt) ? !attempts.isRunning(attempt) : replicas.isLost(attempt.process());
    }

    /** Ends an attempt that has failed. Where the catalog cannot be reached, {@link JobMaintenance} ends it later. */
    void abandon(RunningAttempt attempt, Problem cause) {
        try {
            catalog.commit(new Command.Abandon(attempt.attempt().id(), cause));
        } catch (ProblemException unavailable) {
            return;
        }
        replicas.collectGarbage(List.of());
    }
}
