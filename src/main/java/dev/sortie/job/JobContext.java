package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.Engine;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.catalog.Command;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.JobOutcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The services that uploads, tasks, compaction and maintenance share. */
public record JobContext(
        Engine engine, Catalog catalog, Replicas replicas, RunningAttempts attempts, AgreedClock clock, Stores stores) {
    /** Tasks stop within a block, unless their replica is paused or a store keeps them waiting. */
    private static final Duration MAX_CLEANUP = Duration.ofSeconds(30);

    void report(JobOutcome outcome, Job job, String detail) {
        engine.metrics().report(outcome, job.name().id(), detail);
    }

    /** The time by which jobs are dated, as precise as a list's cursor. */
    public Instant now() {
        return clock.latest().truncatedTo(ChronoUnit.MICROS);
    }

    /** Opens the runs of a job whose input is all sorted. */
    public JobResult open(Manifest manifest) {
        return new JobResult(manifest, replicas.open(manifest, engine.budget()::admit), catalog.local());
    }

    /** With a reservation that even the least memory counts as small. It grows if a block needs that. */
    JobResult openSmall(Manifest manifest) {
        return new JobResult(
                manifest, replicas.open(manifest, _ -> engine.budget().admit(JobResult.SMALL)), catalog.local());
    }

    /** Like {@link #open}, for a task that holds memory already, and so must not queue behind those that wait for it. */
    public JobResult openWithinTask(Manifest manifest) {
        return new JobResult(manifest, replicas.open(manifest, engine.budget()::admitHelper), catalog.local());
    }

    /** Whether each replica can merge its share of these runs at once. */
    public boolean canMerge(List<StoredRun> runs) {
        return StoredRun.byFirstHolder(runs).stream().allMatch(engine.settings()::canMerge);
    }

    /** The output of a job that has one. Throws unless the job's owner may write there. */
    public Destination destinationOf(Job job) {
        StorePath path = requireNonNull(job.request().output()).path();
        return stores.forWriting(job.name().owner(), path.store()).destination(path.path(), job.uuid());
    }

    /** If a job is deleted but still listed, waits for some time until it has cleaned up and is gone. */
    void awaitCleanup(Job job) {
        catalog.local().awaitJob(job.uuid(), manifest -> !manifest.isDeleted(), MAX_CLEANUP);
    }

    boolean hasExpired(Job job) {
        return !clock.earliest().isBefore(job.expiresAt());
    }

    /** Whether no process is running {@code attempt}. A wrong guess fails an upload, but never loses data. */
    boolean isLost(Attempt attempt) {
        return attempts.isOwn(attempt) ? !attempts.isRunning(attempt) : replicas.isLost(attempt.process());
    }

    /** Ends an attempt that has failed. Where the catalog cannot be reached, {@link JobMaintenance} ends it later. */
    public void abandon(RunningAttempt attempt, Problem cause) {
        try {
            catalog.commit(new Command.Abandon(attempt.attempt().id(), cause));
        } catch (ProblemException unavailable) {
            return;
        }
        replicas.collectGarbage(List.of());
    }
}
